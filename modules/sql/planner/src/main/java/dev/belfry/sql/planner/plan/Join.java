package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.syntax.JoinKind;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows of two inputs.
 *
 * @param keys pairs of values that must be equal
 * @param condition what else must hold
 * @param lateral what the right side reads of the left. For an index join, it gets lists of these.
 * @param rows about how many it gives, once its method is chosen
 */
public record Join(
    JoinMethod method,
    JoinKind kind,
    Plan left,
    Plan right,
    List<Key> keys,
    @Nullable BoundExpression condition,
    List<Correlation> lateral,
    List<Variable> outputs,
    double rows)
    implements Plan {
  /** Both have one type. */
  public record Key(BoundExpression left, BoundExpression right) {}

  /** A join whose method is yet to be chosen. */
  public static Join of(
      JoinKind kind,
      Plan left,
      Plan right,
      @Nullable BoundExpression condition,
      List<Correlation> lateral) {
    return kind == JoinKind.RIGHT
        ? of(JoinKind.LEFT, right, left, condition, lateral)
        : by(JoinMethod.NONE, kind, left, right, List.of(), condition, lateral);
  }

  public static Join by(
      JoinMethod method,
      JoinKind kind,
      Plan left,
      Plan right,
      List<Key> keys,
      @Nullable BoundExpression condition,
      List<Correlation> lateral) {
    List<Variable> outputs = kind.givesPairs()
        ? Expressions.concat(left.outputs(), right.outputs())
        : (kind.endsWithRightRows() ? right : left).outputs();
    return new Join(method, kind, left, right, keys, condition, lateral, outputs, 1);
  }

  /** The same join, whose method is yet to be chosen, of other sides on another condition. */
  public Join on(Plan newLeft, Plan newRight, @Nullable BoundExpression newCondition) {
    return of(kind, newLeft, newRight, newCondition, lateral);
  }

  public Join giving(List<Variable> kept) {
    return new Join(method, kind, left, right, keys, condition, lateral, kept, rows);
  }

  public Join estimated(double count) {
    return new Join(method, kind, left, right, keys, condition, lateral, outputs, count);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Join map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Join(
        method,
        kind,
        inputs.apply(left),
        inputs.apply(right),
        Expressions.map(
            keys, key -> new Key(expressions.apply(key.left), expressions.apply(key.right))),
        Expressions.mapIfPresent(condition, expressions),
        Correlation.mapAll(lateral, expressions),
        outputs,
        rows);
  }
}
