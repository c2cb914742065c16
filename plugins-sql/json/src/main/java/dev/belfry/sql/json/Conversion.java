package dev.belfry.sql.json;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns SQL's values into JSON. Rows become objects, and times are written as XML Schema has them.
 */
final class Conversion {
  private static final Pattern ISO_TIME =
      Pattern.compile("(\\S+) (\\d[\\d:.]+)([-+]\\d\\d)?(\\S*)( BC)?");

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
        : type.base() == Types.TEXT
            ? new Jsonb.Text((String) value)
            : JsonCasts.toJsonb(new Json(toText(value, type, context)), context);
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
      boolean isNumber = value instanceof Number
          && type.category() == SqlType.Category.NUMBER
          && !type.name().matches("oid|reg.*")
          && Character.isDigit(text.charAt(text.length() - 1));
      if (isNumber || value instanceof Boolean) {
        out.append(text);
      } else {
        JsonbPrinter.appendQuoted(out, text);
      }
    }
  }

  private static String scalarText(Object value, SqlType type, CallContext context) {
    if (value instanceof Boolean) {
      return value.toString();
    }
    if (!(value instanceof Temporal)) {
      return type.format(value, context);
    }
    String iso = type.format(value, TextContext.in(context.zone()));
    Matcher parts = ISO_TIME.matcher(iso);
    return parts.matches()
        ? parts.replaceFirst(
            parts.group(3) != null && parts.group(4).isEmpty() ? "$1T$2$3:00$5" : "$1T$2$3$4$5")
        : iso;
  }
}
