package dev.belfry.sql.planner.plan;

import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Locks the stored rows that each row is made of. If one has changed meanwhile, its newest state
 * takes its place, and the row goes through the rechecks.
 */
public record LockRows(Plan input, List<Target> targets, List<Recheck> rechecks, Purpose purpose)
    implements Plan.Unary {
  public enum Purpose {
    QUERY,
    /** The rows are about to be changed. */
    WRITE,
    /** The same by a join that runs routines. Only it may have changed a row that it has met. */
    JOINED_WRITE,
    /**
     * The same by a statement that meets each only once, so whatever else has changed one is a
     * routine.
     */
    SOLE_WRITE
  }

  public boolean isForWrite() {
    return purpose != Purpose.QUERY;
  }

  public record Target(TableSource table, LockStrength strength, LockWait lockWait) {}

  /** Does again what a step of the input did. */
  public sealed interface Recheck {
    Recheck map(UnaryOperator<BoundExpression> change);
  }

  public record Recompute(Variable variable, BoundExpression value) implements Recheck {
    @Override
    public Recheck map(UnaryOperator<BoundExpression> change) {
      return new Recompute(variable, change.apply(value));
    }
  }

  /** A row that fails is dropped or, under an outer join, loses its {@code optional} values. */
  public record Retest(BoundExpression condition, List<Variable> optional) implements Recheck {
    @Override
    public Recheck map(UnaryOperator<BoundExpression> change) {
      return new Retest(change.apply(condition), optional);
    }
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    var unused = Expressions.map(targets, target -> expressions.apply(target.table.row()));
    return new LockRows(
        inputs.apply(input),
        targets,
        Expressions.map(rechecks, one -> one.map(expressions)),
        purpose);
  }
}
