package dev.belfry.sql.expression;

import static dev.belfry.sql.type.SqlType.BYTEA;
import static dev.belfry.sql.type.SqlType.DATE;
import static dev.belfry.sql.type.SqlType.FLOAT8;
import static dev.belfry.sql.type.SqlType.INT4;
import static dev.belfry.sql.type.SqlType.INTERVAL;
import static dev.belfry.sql.type.SqlType.TEXT;
import static dev.belfry.sql.type.SqlType.TIMESTAMP;
import static dev.belfry.sql.type.SqlType.UNKNOWN;

import com.google.common.primitives.Bytes;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.Interval;
import dev.belfry.sql.type.SqlType;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Picks the meaning of {@code + - * / % ||} from the types of their operands. */
final class Operators {
  /** The longest text or byte string that an expression may make. */
  static final int MAX_VALUE_LENGTH = 64 << 20;

  private Operators() {}

  static Expr unary(String sign, Expr operand) {
    SqlType type = operand.type();
    if (type == UNKNOWN) {
      throw ambiguous(sign + " unknown");
    }
    if (type == INTERVAL && sign.equals("-")) {
      return operand.map(
          type,
          (value, frame) -> TimeArithmetic.plus(
              new Interval(0, 0, 0), (Interval) value, -1, frame.environment.zone()));
    }
    if (!Casts.isNumber(type)) {
      throw missing(sign + " " + type);
    }
    return sign.equals("+")
        ? operand.map(type, (value, frame) -> value)
        : operand.map(type, (value, frame) -> Numbers.negate(type, (Number) value));
  }

  static Expr binary(String operator, Expr left, Expr right) {
    Expr result = operator.equals("||")
        ? concatenation(left, right)
        : arithmetic(operator.charAt(0), left, right);
    if (result == null) {
      throw missing(left.type() + " " + operator + " " + right.type());
    }
    return result;
  }

  static BelfryException missing(String use) {
    return Failure.UNKNOWN_FUNCTION.because("there is no operator for " + use + "; add a cast");
  }

  static void checkLength(long length) {
    if (length > MAX_VALUE_LENGTH) {
      throw Failure.LIMIT_EXCEEDED.because("the result would have a length of %d; the limit is %d"
          .formatted(length, MAX_VALUE_LENGTH));
    }
  }

  private static @Nullable Expr arithmetic(char operator, Expr left, Expr right) {
    SqlType common = Casts.common(left.type(), right.type());
    boolean untyped = left.type() == UNKNOWN || right.type() == UNKNOWN;
    if (common == UNKNOWN || (common == DATE && untyped && operator == '+')) {
      throw ambiguous(left.type() + " " + operator + " " + right.type());
    }
    if (common != null && Casts.isNumber(common)) {
      return operator == '%' && common == FLOAT8
          ? null
          : Expr.combining(
              common,
              Casts.implicit(left, common),
              Casts.implicit(right, common),
              (a, b, frame) -> Numbers.apply(operator, common, (Number) a, (Number) b));
    }
    return switch (operator) {
      case '+' -> Casts.isTime(right.type()) ? shift(right, left, 1) : shift(left, right, 1);
      case '-' ->
        common != null && Casts.isTime(common)
            ? difference(Casts.implicit(left, common), Casts.implicit(right, common))
            : shift(left, right, -1);
      case '*' ->
        right.type() == INTERVAL ? scaled(right, left, false) : scaled(left, right, false);
      case '/' -> scaled(left, right, true);
      default -> null;
    };
  }

  private static @Nullable Expr shift(Expr base, Expr amount, int sign) {
    Expr start = base.orTyped(amount.type());
    Expr span = amount.orTyped(INTERVAL);
    if (start.type() == DATE && Casts.isImplicit(span.type(), INT4)) {
      return Expr.combining(
          DATE,
          start,
          span,
          (day, days, frame) ->
              TimeArithmetic.plusDays((LocalDate) day, sign * ((Number) days).longValue()));
    }
    if (span.type() != INTERVAL || !(Casts.isTime(start.type()) || start.type() == INTERVAL)) {
      return null;
    }
    SqlType type = start.type() == DATE ? TIMESTAMP : start.type();
    return Expr.combining(
        type,
        Casts.implicit(start, type),
        span,
        (time, interval, frame) ->
            TimeArithmetic.plus(time, (Interval) interval, sign, frame.environment.zone()));
  }

  private static Expr difference(Expr left, Expr right) {
    return Expr.combining(
        left.type() == DATE ? INT4 : INTERVAL,
        left,
        right,
        (later, earlier, frame) -> TimeArithmetic.minus(later, earlier));
  }

  private static @Nullable Expr scaled(Expr span, Expr factor, boolean divides) {
    if (span.type() != INTERVAL || !Casts.isImplicit(factor.type(), FLOAT8)) {
      return null;
    }
    return Expr.combining(
        INTERVAL,
        span,
        Casts.implicit(factor, FLOAT8),
        (interval, by, frame) -> TimeArithmetic.scale(
            (Interval) interval,
            part -> divides
                ? Numbers.apply('/', FLOAT8, part, (Double) by).doubleValue()
                : part * (Double) by));
  }

  private static @Nullable Expr concatenation(Expr left, Expr right) {
    if (Casts.common(left.type(), right.type()) == BYTEA) {
      return Expr.combining(BYTEA, left.orTyped(BYTEA), right.orTyped(BYTEA), (a, b, frame) -> {
        checkLength((long) ((byte[]) a).length + ((byte[]) b).length);
        frame.reserveComputed((long) ((byte[]) a).length + ((byte[]) b).length);
        return Bytes.concat((byte[]) a, (byte[]) b);
      });
    }
    if ((!Casts.isImplicit(left.type(), TEXT) && !Casts.isImplicit(right.type(), TEXT))
        || left.type().element().isPresent()
        || right.type().element().isPresent()) {
      return null;
    }
    return Expr.combining(
        TEXT,
        Casts.assignment(left, TEXT, "||"),
        Casts.assignment(right, TEXT, "||"),
        (a, b, frame) -> {
          checkLength((long) ((String) a).length() + ((String) b).length());
          frame.reserveComputed(2L * (((String) a).length() + ((String) b).length()));
          return ((String) a).concat((String) b);
        });
  }

  private static BelfryException ambiguous(String use) {
    return Failure.AMBIGUOUS_OPERATOR.because(
        "the operator in " + use + " is ambiguous; add a cast");
  }
}
