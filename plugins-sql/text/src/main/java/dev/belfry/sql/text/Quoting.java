package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes names and values as a statement needs them, and takes qualified names apart. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Quoting {

  private static final Pattern NAME =
      Pattern.compile("\\s*+(?:((?:\"[^\"]*+\")++)|([a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+))\\s*+");

  private Quoting() {}

  @SqlFunction
  static String quoteIdent(String name, CallContext context) {
    Lengths.reserveText(2L * name.length(), context);
    return Identifiers.spelled(name);
  }

  @SqlFunction
  static String quoteLiteral(String text, CallContext context) {
    Lengths.reserveText(2L * text.length(), context);
    return (text.contains("\\") ? "E'" : "'") + text.replace("'", "''").replace("\\", "\\\\") + "'";
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static String quoteLiteral(Object value, SqlType type, CallContext context) {
    return quoteLiteral(Concatenation.asText(value, type, context), context);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
  static String quoteNullable(@Nullable String text, CallContext context) {
    return text == null ? "NULL" : quoteLiteral(text, context);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static String quoteNullable(@Nullable Object value, SqlType type, CallContext context) {
    return value == null ? "NULL" : quoteLiteral(value, type, context);
  }

  @SqlFunction
  static List<String> parseIdent(
      @Named("str") String str,
      @Named("strict") @Default("true") boolean strict,
      CallContext context) {
    List<String> parts = new ArrayList<>();
    Matcher name = NAME.matcher(str);
    for (int at = 0;
        name.region(at, str.length()).lookingAt() && !"\"\"".equals(name.group(1));
        at = name.end() + 1) {
      context.reserve(Types.TEXT.heapBytesOfForm(name.end() - at));
      String quoted = name.group(1);
      parts.add(
          quoted == null
              ? Ascii.toLowerCase(name.group(2))
              : quoted.substring(1, quoted.length() - 1).replace("\"\"", "\""));
      if (!str.startsWith(".", name.end())) {
        if (strict && name.end() < str.length()) {
          break;
        }
        return parts;
      }
    }
    throw SqlError.BAD_PARAMETER.because(quote(str) + " is not a qualified name");
  }
}
