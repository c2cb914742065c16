package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Variadic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one part out of a value. A part that is not there is NULL. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Extraction {
  private Extraction() {}

  @SqlOperator("->")
  @SqlFunction
  static @Nullable Json jsonObjectField(Json from, String key, CallContext context) {
    return reading(from, context).member(key);
  }

  @SqlOperator("->")
  @SqlFunction
  static @Nullable Jsonb jsonbObjectField(Jsonb from, String key) {
    return from.member(key);
  }

  @SqlOperator("->>")
  @SqlFunction
  static @Nullable String jsonObjectFieldText(Json from, String key, CallContext context) {
    return asText(jsonObjectField(from, key, context), context);
  }

  @SqlOperator("->>")
  @SqlFunction
  static @Nullable String jsonbObjectFieldText(Jsonb from, String key, CallContext context) {
    return asText(from.member(key), context);
  }

  @SqlOperator("->")
  @SqlFunction
  static @Nullable Json jsonArrayElement(Json from, int index, CallContext context) {
    return at(reading(from, context).elements(), index);
  }
  /** As in PostgreSQL, a scalar is its own first element. */
  @SqlOperator("->")
  @SqlFunction
  static @Nullable Jsonb jsonbArrayElement(Jsonb from, int index) {
    return from.kind() == Kind.OBJECT ? null : at(from.asElements(), index);
  }

  @SqlOperator("->>")
  @SqlFunction
  static @Nullable String jsonArrayElementText(Json from, int index, CallContext context) {
    return asText(jsonArrayElement(from, index, context), context);
  }

  @SqlOperator("->>")
  @SqlFunction
  static @Nullable String jsonbArrayElementText(Jsonb from, int index, CallContext context) {
    return asText(jsonbArrayElement(from, index), context);
  }

  @SqlOperator("#>")
  static @Nullable Json atPath(Json from, List<@Nullable String> path, CallContext context) {
    return (Json) follow(reading(new Json(from.text().strip()), context), path);
  }

  @SqlOperator("#>")
  static @Nullable Jsonb atPath(Jsonb from, List<@Nullable String> path) {
    return (Jsonb) follow(from, path);
  }

  @SqlOperator("#>>")
  static @Nullable String textAtPath(Json from, List<@Nullable String> path, CallContext context) {
    return asText(atPath(from, path, context), context);
  }

  @SqlOperator("#>>")
  static @Nullable String textAtPath(Jsonb from, List<@Nullable String> path, CallContext context) {
    return asText(atPath(from, path), context);
  }

  @SqlFunction
  static @Nullable Json jsonExtractPath(
      Json from, @Variadic List<@Nullable String> path, CallContext context) {
    return atPath(from, path, context);
  }

  @SqlFunction
  static @Nullable Jsonb jsonbExtractPath(Jsonb from, @Variadic List<@Nullable String> path) {
    return atPath(from, path);
  }

  @SqlFunction
  static @Nullable String jsonExtractPathText(
      Json from, @Variadic List<@Nullable String> path, CallContext context) {
    return textAtPath(from, path, context);
  }

  @SqlFunction
  static @Nullable String jsonbExtractPathText(
      Jsonb from, @Variadic List<@Nullable String> path, CallContext context) {
    return textAtPath(from, path, context);
  }

  @SqlFunction
  static String jsonTypeof(Json value) {
    return value.kind().toString();
  }

  @SqlFunction
  static String jsonbTypeof(Jsonb value) {
    return value.kind().toString();
  }

  @SqlFunction
  static int jsonArrayLength(Json array, CallContext context) {
    array.require(Kind.ARRAY, "json_array_length");
    return reading(array, context).elements().size();
  }

  @SqlFunction
  static int jsonbArrayLength(Jsonb array) {
    array.require(Kind.ARRAY, "jsonb_array_length");
    return array.elements().size();
  }
  /** Reserves for taking a text apart: its copies, and an entry for at most each comma. */
  static Json reading(Json value, CallContext context) {
    context.reserve(
        2 * value.heapBytes() + 2L * Jsonb.NODE_BYTES * CharMatcher.is(',').countIn(value.text()));
    return value;
  }

  static @Nullable String asText(@Nullable JsonValue value, CallContext context) {
    if (value != null && !value.kind().isScalar()) {
      context.reserve(value.heapBytes());
    }
    return value == null ? null : value.unquoted();
  }
  /** Null if a step of a path is no integer. */
  static @Nullable Integer indexOf(String step) {
    return Ints.tryParse(step.stripLeading().replaceFirst("^\\+(?=\\d)", ""));
  }

  private static @Nullable JsonValue follow(JsonValue from, List<@Nullable String> path) {
    JsonValue value = from;
    for (String step : path) {
      if (value == null || step == null) {
        return null;
      }
      Integer index = value.kind() == Kind.ARRAY ? indexOf(step) : null;
      value = index == null ? value.member(step) : at(value.elements(), index);
    }
    return value;
  }
  /** A negative index counts from the end. */
  private static <T> @Nullable T at(List<T> elements, int index) {
    int from = index < 0 ? elements.size() + index : index;
    return from >= 0 && from < elements.size() ? elements.get(from) : null;
  }
}
