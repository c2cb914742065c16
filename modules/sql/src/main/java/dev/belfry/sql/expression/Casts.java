package dev.belfry.sql.expression;

import static dev.belfry.sql.type.SqlType.BOOL;
import static dev.belfry.sql.type.SqlType.DATE;
import static dev.belfry.sql.type.SqlType.FLOAT8;
import static dev.belfry.sql.type.SqlType.INT2;
import static dev.belfry.sql.type.SqlType.INT4;
import static dev.belfry.sql.type.SqlType.INT8;
import static dev.belfry.sql.type.SqlType.NUMERIC;
import static dev.belfry.sql.type.SqlType.TEXT;
import static dev.belfry.sql.type.SqlType.TIMESTAMP;
import static dev.belfry.sql.type.SqlType.TIMESTAMPTZ;
import static dev.belfry.sql.type.SqlType.UNKNOWN;
import static dev.belfry.sql.type.SqlType.VARCHAR;

import dev.belfry.api.Column;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Expr.Mapper;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.type.Interval;
import dev.belfry.sql.type.IntervalFields;
import dev.belfry.sql.type.SqlType;
import dev.belfry.sql.type.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which type converts to which, when, and how. */
public final class Casts {
  /** Within a family, a type converts silently to any later one. */
  private static final List<SqlType> NUMBERS = List.of(INT2, INT4, INT8, NUMERIC, FLOAT8);

  private static final List<SqlType> TIMES = List.of(DATE, TIMESTAMP, TIMESTAMPTZ);
  private static final List<SqlType> TEXTS = List.of(VARCHAR, TEXT);
  private static final Mapper UNCHANGED = (value, frame) -> value;

  private Casts() {}

  public static boolean isNumber(SqlType type) {
    return NUMBERS.contains(type);
  }

  public static boolean isInteger(SqlType type) {
    return type == INT2 || type == INT4 || type == INT8;
  }

  public static boolean isText(SqlType type) {
    return TEXTS.contains(type);
  }

  static boolean isTime(SqlType type) {
    return TIMES.contains(type);
  }

  /** The type that both convert to silently; null if there is none. */
  public static @Nullable SqlType common(SqlType first, SqlType second) {
    if (first == second || second == UNKNOWN) {
      return first;
    }
    if (first == UNKNOWN) {
      return second;
    }
    for (List<SqlType> family : List.of(NUMBERS, TIMES, TEXTS)) {
      if (family.contains(first) && family.contains(second)) {
        return family.get(Math.max(family.indexOf(first), family.indexOf(second)));
      }
    }
    return null;
  }

  /** Converts all to their common type. {@code construct} is for the message if there is none. */
  static List<Expr> unify(List<Expr> expressions, String construct) {
    SqlType common = UNKNOWN;
    for (Expr expression : expressions) {
      SqlType wider = common(common, expression.type());
      if (wider == null) {
        throw Failure.TYPE_MISMATCH.because(
            "%s cannot mix types %s and %s".formatted(construct, common, expression.type()));
      }
      common = (isText(common) && isText(wider)) ? common : wider; // of texts, the first
    }
    SqlType target = common == UNKNOWN ? TEXT : common;
    return expressions.stream().map(expression -> implicit(expression, target)).toList();
  }

  /** Whether a value of one type may stand where the other is wanted. */
  static boolean isImplicit(SqlType from, SqlType to) {
    return common(from, to) == to || (isText(from) && isText(to));
  }

  static Expr implicit(Expr expression, SqlType to) {
    if (!isImplicit(expression.type(), to)) {
      throw Failure.TYPE_MISMATCH.because("a value of type %s stands where one of type %s is needed"
          .formatted(expression.type(), to));
    }
    return convert(expression, to);
  }

  /** Converts as storing does, which may round. {@code target} is for the message. */
  public static Expr assignment(Expr expression, SqlType to, String target) {
    if (common(expression.type(), to) == null && !isText(to)) {
      throw Failure.TYPE_MISMATCH.because(
          "%s is of type %s, but the value is of type %s".formatted(target, to, expression.type()));
    }
    return convert(expression, to);
  }

  /** An array whose elements have been converted to a type of their family. */
  public static Expr widenElements(Expr array, SqlType element) {
    return convert(array, element.array().orElseThrow());
  }

  static Expr explicit(Expr expression, TypeName to) {
    Expr converted = convert(expression, to.type());
    if (to.modifiers().isEmpty()) {
      return converted;
    }
    SqlType scalar = to.type().element().orElse(to.type());
    Mapper limit = scalar == SqlType.INTERVAL
        ? (span, frame) -> IntervalFields.fit((Interval) span, to.modifiers().get(0))
        : limiter(new TypeName(scalar, to.modifiers()).column("cast"));
    return converted.map(to.type(), scalar == to.type() ? limit : overElements(limit));
  }

  private static Expr convert(Expr expression, SqlType to) {
    Expr typed = expression.orTyped(to);
    return typed.type() == to ? typed : typed.map(to, converter(typed.type(), to));
  }

  static Mapper converter(SqlType from, SqlType to) {
    if (from == to || (isText(from) && isText(to))) {
      return UNCHANGED;
    }
    if (isNumber(from) && isNumber(to)) {
      return (value, frame) -> Numbers.convert((Number) value, to);
    }
    if (isTime(from) && isTime(to)) {
      return (value, frame) -> Times.convert(value, to, frame.environment.zone());
    }
    if (isText(to)) {
      return from == BOOL
          ? (value, frame) -> value.toString()
          : (value, frame) -> from.format(value, frame.environment.zone());
    }
    if (isText(from)) {
      return (value, frame) -> to.parse((String) value, frame.environment.zone());
    }
    if (from == BOOL && to == INT4) {
      return (value, frame) -> (Boolean) value ? 1 : 0;
    }
    if (from == INT4 && to == BOOL) {
      return (value, frame) -> (Integer) value != 0;
    }
    if (from.element().isPresent() && to.element().isPresent()) {
      return overElements(converter(from.element().get(), to.element().get()));
    }
    throw Failure.CANNOT_CAST.because("type %s cannot be cast to %s".formatted(from, to));
  }

  /** A cast cuts a text that is too long, where storing it would fail. */
  private static Mapper limiter(Column<?> column) {
    int maxLength = column.maxLength().orElse(-1);
    return (value, frame) ->
        value instanceof String text && text.codePointCount(0, text.length()) > maxLength
            ? text.substring(0, text.offsetByCodePoints(0, maxLength))
            : column.fit(value);
  }

  private static Mapper overElements(Mapper mapper) {
    return (array, frame) -> {
      List<@Nullable Object> mapped = new ArrayList<>();
      for (Object element : (List<?>) array) {
        mapped.add(element == null ? null : mapper.map(element, frame));
      }
      return mapped;
    };
  }
}
