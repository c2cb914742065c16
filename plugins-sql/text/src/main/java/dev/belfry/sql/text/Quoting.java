package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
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
  /** The words that PostgreSQL does not take as a name everywhere. */
  private static final ImmutableSet<String> KEYWORDS = ImmutableSet.copyOf(
      ("all analyse analyze and any array as asc asymmetric authorization between bigint"
              + " binary bit boolean both case cast char character check coalesce collate"
              + " collation column concurrently constraint create cross current_catalog"
              + " current_date current_role current_schema current_time current_timestamp"
              + " current_user dec decimal default deferrable desc distinct do else end except"
              + " exists extract false fetch float for foreign freeze from full grant greatest"
              + " group grouping having ilike in initially inner inout int integer intersect"
              + " interval into is isnull join json json_array json_arrayagg json_exists"
              + " json_object json_objectagg json_query json_scalar json_serialize json_table"
              + " json_value lateral leading least left like limit localtime localtimestamp"
              + " merge_action national natural nchar none normalize not notnull null nullif"
              + " numeric offset on only or order out outer overlaps overlay placing position"
              + " precision primary real references returning right row select session_user setof"
              + " similar smallint some substring symmetric system_user table tablesample then"
              + " time timestamp to trailing treat trim true union unique user using values"
              + " varchar variadic verbose when where window with xmlattributes xmlconcat"
              + " xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize"
              + " xmltable")
          .split(" ", -1));

  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*+");
  private static final Pattern NAME =
      Pattern.compile("\\s*+(?:((?:\"[^\"]*+\")++)|([a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+))\\s*+");

  private Quoting() {}

  @SqlFunction
  static String quoteIdent(String name, CallContext context) {
    Lengths.reserveText(2L * name.length(), context);
    return PLAIN.matcher(name).matches() && !KEYWORDS.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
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
  static List<String> parseIdent(String str, @Default("true") boolean strict, CallContext context) {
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
