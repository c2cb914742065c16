package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Map;

/** Writes a value again: indented, or without its nulls. */
@SqlTraits(volatility = IMMUTABLE)
final class Rendering {
  private Rendering() {}

  @SqlFunction
  static String jsonbPretty(Jsonb value, CallContext context) {
    context.reserve(value.heapBytes() * (1 + value.depth() / 4));
    return JsonbPrinter.indented(value);
  }

  @SqlFunction
  static Json jsonStripNulls(
      @Named("target") Json value,
      @Named("strip_in_arrays") @Default("false") boolean inArrays,
      CallContext context) {
    StringBuilder out = new StringBuilder();
    appendStripped(out, value, inArrays, context);
    return new Json(out.toString());
  }

  @SqlFunction
  static Jsonb jsonbStripNulls(
      @Named("target") Jsonb value,
      @Named("strip_in_arrays") @Default("false") boolean inArrays,
      CallContext context) {
    context.reserve(value.heapBytes());
    StringBuilder out = new StringBuilder();
    appendStripped(out, value, inArrays, context);
    return JsonReader.tree(out.toString());
  }

  private static void appendStripped(
      StringBuilder out, JsonValue value, boolean inArrays, CallContext context) {
    if (value.kind().isScalar()) {
      out.append(
          value.kind() == Kind.STRING
              ? JsonbPrinter.quoted(requireNonNull(value.unquoted()))
              : value.text().strip());
      return;
    }
    if (value instanceof Json text) {
      Extraction.reading(text, context);
    }
    int start = out.append(value.kind() == Kind.ARRAY ? '[' : '{').length();
    for (JsonValue element : value.elements()) {
      if (!inArrays || element.kind() != Kind.NULL) {
        appendStripped(out.append(out.length() > start ? "," : ""), element, inArrays, context);
      }
    }
    for (Map.Entry<String, ? extends JsonValue> member : value.members()) {
      if (member.getValue().kind() != Kind.NULL) {
        JsonbPrinter.appendQuoted(out.append(out.length() > start ? "," : ""), member.getKey())
            .append(':');
        appendStripped(out, member.getValue(), inArrays, context);
      }
    }
    out.append(value.kind() == Kind.ARRAY ? ']' : '}');
  }
}
