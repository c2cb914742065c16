package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Strings;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one text of values of any types. Each is written as a client would see it. */
@SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
final class Formatting {
  /** The argument, the flag, the width or the argument that has it, and the kind. */
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:(\\d++)\\$)?(-*+)(?:(\\d++)|(\\*)(?:(\\d++)\\$)?)?([sIL])");

  private Formatting() {}

  @SqlFunction
  static @Nullable String concat(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values,
      CallTypes types,
      CallContext context) {
    return values == null ? null : join("", texts(values, 0, types, context), context);
  }

  @SqlFunction
  static @Nullable String concatWs(
      @Nullable String separator,
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values,
      CallTypes types,
      CallContext context) {
    return separator == null || values == null
        ? null
        : join(separator, texts(values, 1, types, context), context);
  }

  @SqlFunction
  static @Nullable String format(@Nullable String template, CallContext context) {
    return template == null ? null : fill(template, List.of(), context);
  }

  @SqlFunction
  static @Nullable String format(
      @Nullable String template,
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values,
      CallTypes types,
      CallContext context) {
    return template == null
        ? null
        : fill(template, values == null ? List.of() : texts(values, 1, types, context), context);
  }

  private static List<@Nullable String> texts(
      List<@Nullable Object> values, int firstArgument, CallTypes types, CallContext context) {
    List<@Nullable String> texts = new ArrayList<>(values.size());
    for (Object value : values) {
      SqlType type = types.argument(firstArgument + texts.size());
      context.reserve(value == null ? 0 : 2 * type.heapBytes(value));
      texts.add(value == null ? null : type.format(value, context));
    }
    return texts;
  }

  private static String join(String separator, List<@Nullable String> texts, CallContext context) {
    StringBuilder out = new StringBuilder();
    String before = "";
    for (String text : texts) {
      if (text != null) {
        Lengths.append(out, before, context);
        Lengths.append(out, text, context);
        before = separator;
      }
    }
    return out.toString();
  }

  private static String fill(
      String template, List<@Nullable String> arguments, CallContext context) {
    StringBuilder out = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(template);
    int copied = 0;
    int last = 0;
    for (int at = template.indexOf('%'); at >= 0; at = template.indexOf('%', copied)) {
      boolean doubled = template.startsWith("%%", at);
      Lengths.append(out, template.substring(copied, doubled ? at + 1 : at), context);
      if (doubled) {
        copied = at + 2;
        continue;
      }
      if (!specifier.region(at, template.length()).lookingAt()) {
        throw SqlError.BAD_PARAMETER.because(
            "format takes %s, %I, %L and %%, not " + quote(template.substring(at)));
      }
      int width = specifier.group(3) == null ? 0 : integer(specifier.group(3), context);
      if (specifier.group(4) != null) {
        last = position(specifier.group(5), last, arguments, context);
        String given = arguments.get(last - 1);
        width = given == null ? 0 : integer(given, context);
      }
      last = position(specifier.group(1), last, arguments, context);
      String text = convert(arguments.get(last - 1), specifier.group(6), context);
      Lengths.append(out, pad(text, width, !specifier.group(2).isEmpty(), context), context);
      copied = specifier.end();
    }
    Lengths.append(out, template.substring(copied), context);
    return out.toString();
  }

  private static int position(
      @Nullable String given, int last, List<@Nullable String> arguments, CallContext context) {
    int position = given == null ? last + 1 : integer(given, context);
    if (position < 1 || position > arguments.size()) {
      throw SqlError.BAD_PARAMETER.because(
          "format has no argument " + position + "; they count from 1");
    }
    return position;
  }

  private static String convert(@Nullable String text, String kind, CallContext context) {
    if (!kind.equals("I")) {
      return kind.equals("L") ? Quoting.quoteNullable(text, context) : Strings.nullToEmpty(text);
    }
    if (text == null) {
      throw SqlError.NULL_NOT_ALLOWED.because("NULL cannot be formatted as a name");
    }
    return Quoting.quoteIdent(text, context);
  }

  private static String pad(String text, int width, boolean leftAligned, CallContext context) {
    if (width == Integer.MIN_VALUE) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the width " + width + " is out of range");
    }
    String padding =
        Concatenation.repeat(" ", Math.abs(width) - TextFunctions.length(text), context);
    return leftAligned || width < 0 ? text + padding : padding + text;
  }

  private static int integer(String digits, CallContext context) {
    return (Integer) Types.INT4.parse(digits, context);
  }
}
