package dev.belfry.sql.executor.expression;

import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.spi.type.RowType;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Compiles SQL's own forms, each of which evaluates no more operands than it needs. */
final class Constructs {
  private Constructs() {}

  static Evaluator of(Construct construct, Evaluator[] operands) {
    return switch (construct.form()) {
      case AND -> until(false, operands);
      case OR -> until(true, operands);
      case NOT -> frame -> operands[0].evaluate(frame) instanceof Boolean truth ? !truth : null;
      case IS_NULL -> frame -> operands[0].evaluate(frame) == null;
      case IS_NOT_NULL -> frame -> operands[0].evaluate(frame) != null;
      case BETWEEN -> between(operands[0], operands[1], operands[2]);
      case CASE -> frame -> choose(operands, 0, null, frame);
      case CASE_OF -> frame -> choose(operands, 1, operands[0].evaluate(frame), frame);
      case COALESCE -> coalesce(operands);
      case GREATEST -> last(construct.type().requireOrder(), operands);
      case LEAST -> last(construct.type().requireOrder().reversed(), operands);
      case ARRAY -> Structures.array(construct, operands);
      case ROW -> Structures.row((RowType) construct.type(), operands);
      case FIELD -> Structures.field(operands[0], operands[1]);
      case ELEMENT -> Structures.element(operands);
      case SLICE -> Structures.slice(operands);
      case HAS_ONLY_NULLS -> Structures.nullTest(operands[0], true);
      case HAS_NO_NULLS -> Structures.nullTest(operands[0], false);
    };
  }

  private static Evaluator until(boolean decisive, Evaluator[] tests) {
    return frame -> {
      boolean unknown = false;
      for (Evaluator test : tests) {
        Object value = test.evaluate(frame);
        if (value != null && (Boolean) value == decisive) {
          return decisive;
        }
        unknown |= value == null;
      }
      return unknown ? null : !decisive;
    };
  }

  /** A comparison reads the subject before its other operand, which may then set another. */
  private static Evaluator between(Evaluator value, Evaluator above, Evaluator below) {
    return frame -> {
      Object subject = value.evaluate(frame);
      frame.subject = subject;
      Object first = above.evaluate(frame);
      if (Boolean.FALSE.equals(first)) {
        return false;
      }
      frame.subject = subject;
      Object second = below.evaluate(frame);
      return first != null || Boolean.FALSE.equals(second) ? second : null;
    };
  }

  private static @Nullable Object choose(
      Evaluator[] operands, int first, @Nullable Object subject, Frame frame) {
    for (int i = first; i + 1 < operands.length; i += 2) {
      frame.subject = subject;
      if (operands[i].isTrue(frame)) {
        return operands[i + 1].evaluate(frame);
      }
    }
    return operands[operands.length - 1].evaluate(frame);
  }

  private static Evaluator coalesce(Evaluator[] values) {
    return frame -> {
      Object found = null;
      for (int i = 0; i < values.length && found == null; i++) {
        found = values[i].evaluate(frame);
      }
      return found;
    };
  }

  /** The value that comes last in an order; of equal ones, the first. */
  private static Evaluator last(Comparator<Object> order, Evaluator[] values) {
    return frame -> {
      Object best = null;
      for (Evaluator one : values) {
        Object value = one.evaluate(frame);
        best = value != null && (best == null || order.compare(value, best) > 0) ? value : best;
      }
      return best;
    };
  }
}
