package dev.belfry.sql.json;

import com.google.common.collect.ImmutableSet;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns SQL's values into JSON. Rows become objects, and times are written as XML Schema has them.
 */
final class Conversion {

  private static final ImmutableSet<SqlType> NUMBERS = ImmutableSet.of(
      Types.INT2, Types.INT4, Types.INT8, Types.FLOAT4, Types.FLOAT8, Types.NUMERIC);

  private Conversion() {}

  static String toText(@Nullable Object value, SqlType type, CallContext context) {
    return toText(value, type, ",", context);
  }
  /** The separator is for the outermost array or row. */
  static String toText(
      @Nullable Object value, SqlType type, String separator, CallContext context) {
    if (value == null) {
      return "null";
    }
    context.reserve(2 * type.heapBytes(value));
    StringBuilder out = new StringBuilder();
    append(out, value, type, separator, context);
    return out.toString();
  }

  static Jsonb toTree(@Nullable Object value, SqlType type, CallContext context) {
    if (value == null) {
      return Jsonb.Literal.NULL;
    }
    Jsonb tree = value instanceof Jsonb same
        ? same
        : value instanceof Json || isContainer(value)
            ? JsonCasts.toJsonb(new Json(toText(value, type, context)), context)
            : toScalar(value, type, context);
    context.reserve(tree.heapBytes());
    return tree;
  }

  static String toKey(@Nullable Object value, SqlType type, SqlError ifNull, CallContext context) {
    if (value == null) {
      throw ifNull.because("the key of a JSON object cannot be NULL");
    }
    if (value instanceof JsonValue || isContainer(value)) {
      throw SqlError.BAD_PARAMETER.because("the key of a JSON object cannot be of type " + type);
    }
    context.reserve(2 * type.heapBytes(value));
    return scalarText(value, type, context);
  }

  static boolean isContainer(@Nullable Object value) {
    return value instanceof RowValue || value instanceof List<?>;
  }

  private static void append(
      StringBuilder out,
      @Nullable Object value,
      SqlType type,
      String separator,
      CallContext context) {
    if (value == null) {
      out.append("null");
    } else if (value instanceof JsonValue json) {
      out.append(json.text());
    } else if (value instanceof RowValue row) {
      out.append('{');
      for (int i = 0; i < row.type().fields().size(); i++) {
        RowType.Field field = row.type().fields().get(i);
        JsonbPrinter.appendQuoted(out.append(i == 0 ? "" : separator), field.name())
            .append(':');
        append(out, row.get(i), field.type(), ",", context);
      }
      out.append('}');
    } else if (value instanceof List<?> array) {
      int start = out.append('[').length();
      for (Object item : SqlArray.of(array).nested()) {
        append(
            out.append(out.length() > start ? separator : ""),
            item,
            type.element().orElse(type),
            ",",
            context);
      }
      out.append(']');
    } else {
      String text = scalarText(value, type, context);
      if (isNumber(type, text) || value instanceof Boolean) {
        out.append(text);
      } else {
        JsonbPrinter.appendQuoted(out, text);
      }
    }
  }

  private static Jsonb toScalar(Object value, SqlType type, CallContext context) {
    if (value instanceof Boolean truth) {
      return Jsonb.Literal.of(truth);
    }
    String text = scalarText(value, type, context);
    return isNumber(type, text)
        ? new Jsonb.Decimal(
            value instanceof Numeric exact ? exact : Numeric.of(new BigDecimal(text)))
        : new Jsonb.Text(text);
  }
  /** JSON has no infinity and no NaN, so those become strings. */
  private static boolean isNumber(SqlType type, String text) {
    return NUMBERS.contains(type.base()) && Character.isDigit(text.charAt(text.length() - 1));
  }

  private static String scalarText(Object value, SqlType type, CallContext context) {
    if (value instanceof Boolean) {
      return value.toString();
    }
    if (!(value instanceof Temporal)) {
      return type.format(value, context);
    }
    String iso = type.format(value, TextContext.in(context.zone()));
    String era = iso.endsWith(" BC") ? " BC" : "";
    String time = iso.substring(0, iso.length() - era.length()).replace(' ', 'T');
    boolean lacksMinutes =
        value instanceof Instant && "+-".indexOf(time.charAt(time.length() - "+00".length())) >= 0;
    return time + (lacksMinutes ? ":00" : "") + era;
  }
}
