package dev.belfry.sql.executor.expression;

import org.jspecify.annotations.Nullable;

/** A compiled expression. It keeps no state, which is all in the frame. */
public interface Evaluator {
  /** Its value for the frame's row; null is NULL. */
  @Nullable
  Object evaluate(Frame frame);

  default boolean isTrue(Frame frame) {
    return Boolean.TRUE.equals(evaluate(frame));
  }

  /** For a caller whose evaluators are mostly columns, which then cost no indirect call. */
  static @Nullable Object valueOf(Evaluator evaluator, Frame frame) {
    return evaluator instanceof ColumnReader column
        ? frame.value(column.position())
        : evaluator.evaluate(frame);
  }

  static @Nullable Object[] evaluateAll(Evaluator[] evaluators, Frame frame) {
    @Nullable Object[] values = new Object[evaluators.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = valueOf(evaluators[i], frame);
    }
    return values;
  }
}
