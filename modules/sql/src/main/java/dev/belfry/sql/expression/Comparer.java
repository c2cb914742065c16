package dev.belfry.sql.expression;

import dev.belfry.sql.expression.Expr.Mapper;
import dev.belfry.sql.type.SqlType;
import dev.belfry.sql.type.Times;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.IntPredicate;

/** Compares values of two types, as values of their common type. */
final class Comparer {
  /** No timestamp is in a later year, though a date may be. */
  private static final int LAST_TIMESTAMP_YEAR = 294_276;

  final Comparator<Object> order;
  private final Mapper left;
  private final Mapper right;

  Comparer(String operator, SqlType leftType, SqlType rightType) {
    SqlType common = Casts.common(leftType, rightType);
    if (common == null) {
      throw Operators.missing(leftType + " " + operator + " " + rightType);
    }
    order = Ordering.of(common);
    left = widener(leftType, common);
    right = widener(rightType, common);
  }

  static IntPredicate outcome(String operator) {
    return switch (operator) {
      case "=" -> sign -> sign == 0;
      case "<>" -> sign -> sign != 0;
      case "<" -> sign -> sign < 0;
      case "<=" -> sign -> sign <= 0;
      case ">" -> sign -> sign > 0;
      default -> sign -> sign >= 0;
    };
  }

  int compare(Object first, Object second, Frame frame) {
    return order.compare(widenLeft(first, frame), widenRight(second, frame));
  }

  Object widenLeft(Object value, Frame frame) {
    return Objects.requireNonNull(left.map(value, frame));
  }

  Object widenRight(Object value, Frame frame) {
    return Objects.requireNonNull(right.map(value, frame));
  }

  /** A date too late to be a timestamp still compares: above all of them, and below infinity. */
  private static Mapper widener(SqlType from, SqlType to) {
    Mapper cast = Casts.converter(from, to);
    if (from != SqlType.DATE || to == SqlType.DATE) {
      return cast;
    }
    return (value, frame) -> {
      LocalDate day = (LocalDate) value;
      if (day.getYear() <= LAST_TIMESTAMP_YEAR || Times.infinitySign(day) != 0) {
        return cast.map(day, frame);
      }
      return to == SqlType.TIMESTAMP
          ? day.atStartOfDay()
          : day.atStartOfDay(frame.environment.zone()).toInstant();
    };
  }
}
