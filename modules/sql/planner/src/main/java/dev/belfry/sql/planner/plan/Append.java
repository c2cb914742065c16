package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one branch after those of the other.
 *
 * @param pick spares it the branches that have no rows in a run
 */
public record Append(
    List<Branch> branches, List<Variable> outputs, @Nullable Pick pick) implements Plan {
  /** For a value of {@code key}, the positions of the branches that may have rows. */
  public record Pick(BoundExpression key, Function<Object, List<Integer>> positions) {}

  public Append(List<Branch> branches, List<Variable> outputs) {
    this(branches, outputs, null);
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Append(
        Expressions.map(branches, one -> one.map(inputs, expressions)),
        outputs,
        pick == null ? null : new Pick(expressions.apply(pick.key), pick.positions));
  }
}
