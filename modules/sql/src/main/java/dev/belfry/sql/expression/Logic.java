package dev.belfry.sql.expression;

import static dev.belfry.sql.type.SqlType.BOOL;

import dev.belfry.sql.error.Failure;
import java.util.ArrayList;
import java.util.List;

/** AND, OR, NOT and CASE. */
public final class Logic {
  private Logic() {}

  /** The expression as a condition of {@code construct}. Fails unless it is boolean. */
  public static Expr condition(Expr expression, String construct) {
    Expr typed = expression.orTyped(BOOL);
    if (typed.type() != BOOL) {
      throw Failure.TYPE_MISMATCH.because(construct + " needs a boolean, not a " + typed.type());
    }
    return typed;
  }

  public static Expr and(List<Expr> operands) {
    return until(false, operands, "AND");
  }

  static Expr or(List<Expr> operands) {
    return until(true, operands, "OR");
  }

  static Expr not(Expr operand) {
    return condition(operand, "NOT").map(BOOL, (value, frame) -> !(Boolean) value);
  }

  static Expr isNull(Expr operand, boolean wanted) {
    Expr typed = operand.orTyped(operand.type());
    return Expr.of(BOOL, List.of(typed), frame -> (typed.evaluate(frame) == null) == wanted);
  }

  /** {@code results} has one more than {@code conditions}, for when none is true. */
  static Expr choice(List<Expr> conditions, List<Expr> results) {
    List<Expr> tests = conditions.stream().map(test -> condition(test, "WHEN")).toList();
    List<Expr> values = Casts.unify(results, "CASE");
    List<Expr> inputs = new ArrayList<>(tests);
    inputs.addAll(values);
    return Expr.of(values.get(0).type(), inputs, frame -> {
      int chosen = 0;
      while (chosen < tests.size() && !tests.get(chosen).isTrue(frame)) {
        chosen++;
      }
      return values.get(chosen).evaluate(frame);
    });
  }

  private static Expr until(boolean decisive, List<Expr> operands, String construct) {
    List<Expr> tests = operands.stream().map(test -> condition(test, construct)).toList();
    return Expr.of(BOOL, tests, frame -> {
      boolean unknown = false;
      for (Expr test : tests) {
        Object value = test.evaluate(frame);
        if (value != null && (Boolean) value == decisive) {
          return decisive;
        }
        unknown |= value == null;
      }
      return unknown ? null : !decisive;
    });
  }
}
