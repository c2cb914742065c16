package dev.belfry.sql.expression;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Arithmetic and conversions on numbers, which fail where PostgreSQL's do. */
public final class Numbers {
  /** The digits that a float keeps when it becomes a numeric. */
  private static final MathContext FLOAT_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  private Numbers() {}

  public static Number convert(Number value, SqlType to) {
    return switch (to) {
      case FLOAT8 -> toFloat(value);
      case NUMERIC -> toNumeric(value);
      default -> narrow(toLong(value, to), to);
    };
  }

  /** Applies one of {@code + - * / %} to two values of {@code type}. */
  public static Number apply(char operator, SqlType type, Number left, Number right) {
    return switch (type) {
      case FLOAT8 -> onFloats(operator, left.doubleValue(), right.doubleValue());
      case NUMERIC -> onNumerics(operator, (Numeric) left, (Numeric) right);
      default -> narrow(onIntegers(operator, type, left.longValue(), right.longValue()), type);
    };
  }

  static Number negate(SqlType type, Number value) {
    return type == SqlType.FLOAT8
        ? -value.doubleValue()
        : apply('-', type, convert(0, type), value);
  }

  static Number abs(SqlType type, Number value) {
    if (type == SqlType.FLOAT8) {
      return Math.abs(value.doubleValue());
    }
    return signum(value) < 0 ? negate(type, value) : value;
  }

  static Numeric round(Numeric value, int places) {
    int scale = Math.max(-Numeric.MAX_INTEGER_DIGITS, Math.min(places, Numeric.MAX_SCALE));
    return value.isFinite()
        ? Numeric.of(value.toBigDecimal().setScale(scale, RoundingMode.HALF_UP))
        : value;
  }

  private static long onIntegers(char operator, SqlType type, long left, long right) {
    if (right == 0 && (operator == '/' || operator == '%')) {
      throw divisionByZero();
    }
    try {
      return switch (operator) {
        case '+' -> Math.addExact(left, right);
        case '-' -> Math.subtractExact(left, right);
        case '*' -> Math.multiplyExact(left, right);
        case '/' -> right == -1 ? Math.negateExact(left) : left / right;
        default -> left % right;
      };
    } catch (ArithmeticException overflow) {
      throw outOfRange(type);
    }
  }

  private static double onFloats(char operator, double left, double right) {
    if (operator == '/' && right == 0 && !Double.isNaN(left)) {
      throw divisionByZero();
    }
    double result = compute(operator, left, right);
    boolean finite = Double.isFinite(left) && Double.isFinite(right);
    boolean underflow =
        (operator == '*' || operator == '/') && result == 0 && left != 0 && right != 0;
    if (finite && (Double.isInfinite(result) || underflow)) {
      throw outOfRange(SqlType.FLOAT8);
    }
    return result;
  }

  private static Numeric onNumerics(char operator, Numeric left, Numeric right) {
    if (left.isNaN() || right.isNaN()) {
      return Numeric.NAN;
    }
    if ((operator == '/' || operator == '%') && signum(right) == 0) {
      throw divisionByZero();
    }
    if (!left.isFinite() || !right.isFinite()) {
      // Beside an infinity only a finite value's sign matters, and floats have the same rules.
      return operator == '%' && left.isFinite()
          ? left
          : toNumeric(compute(operator, signOrInfinity(left), signOrInfinity(right)));
    }
    BigDecimal a = left.toBigDecimal();
    BigDecimal b = right.toBigDecimal();
    return switch (operator) {
      case '+' -> Numeric.of(a.add(b));
      case '-' -> Numeric.of(a.subtract(b));
      case '*' ->
        Numeric.of(a.multiply(b)
            .setScale(Math.min(a.scale() + b.scale(), Numeric.MAX_SCALE), RoundingMode.HALF_UP));
      case '/' -> left.dividedBy(right);
      default -> Numeric.of(a.subtract(a.divide(b, 0, RoundingMode.DOWN).multiply(b)));
    };
  }

  private static double compute(char operator, double left, double right) {
    return switch (operator) {
      case '+' -> left + right;
      case '-' -> left - right;
      case '*' -> left * right;
      case '/' -> left / right;
      default -> left % right;
    };
  }

  private static double signOrInfinity(Numeric value) {
    return value.isFinite() ? signum(value) : value.doubleValue();
  }

  private static int signum(Number value) {
    return value instanceof Numeric number && number.isFinite()
        ? number.toBigDecimal().signum()
        : (int) Math.signum(value.doubleValue());
  }

  private static double toFloat(Number value) {
    double converted = value.doubleValue();
    if (value instanceof Numeric number
        && number.isFinite()
        && (Double.isInfinite(converted) || (converted == 0 && signum(number) != 0))) {
      throw outOfRange(SqlType.FLOAT8);
    }
    return converted;
  }

  private static Numeric toNumeric(Number value) {
    if (value instanceof Numeric number) {
      return number;
    }
    if (!(value instanceof Double real)) {
      return Numeric.of(value.longValue());
    }
    if (real.isInfinite()) {
      return real > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }
    return real.isNaN()
        ? Numeric.NAN
        : Numeric.of(new BigDecimal(real, FLOAT_DIGITS).stripTrailingZeros());
  }

  private static long toLong(Number value, SqlType to) {
    if (value instanceof Double real) {
      double rounded = Math.rint(real);
      if (rounded >= -0x1p63 && rounded < 0x1p63) {
        return (long) rounded;
      }
      throw outOfRange(to);
    }
    if (!(value instanceof Numeric number)) {
      return value.longValue();
    }
    if (!number.isFinite()) {
      throw Failure.NOT_SUPPORTED.because(number + " cannot become a " + to);
    }
    try {
      return number.toBigDecimal().setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException overflow) {
      throw outOfRange(to);
    }
  }

  private static Number narrow(long value, SqlType type) {
    if (type == SqlType.INT8) {
      return value;
    }
    if (type == SqlType.INT4 && value == (int) value) {
      return (int) value;
    }
    if (type == SqlType.INT2 && value == (short) value) {
      return (short) value;
    }
    throw outOfRange(type);
  }

  private static BelfryException divisionByZero() {
    return Failure.DIVISION_BY_ZERO.because("division by zero");
  }

  private static BelfryException outOfRange(SqlType type) {
    return Failure.NUMBER_OUT_OF_RANGE.because("the result is out of range for type " + type);
  }
}
