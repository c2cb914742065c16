package dev.belfry.sql.json;

import static dev.belfry.sql.json.Extraction.reading;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.collect.Iterators;
import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Iterator;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a row of each member of an object, or of each element of an array. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Expansion {
  record JsonMember(String key, Json value) {}

  record JsonbMember(String key, Jsonb value) {}

  record TextMember(String key, @Nullable String value) {}

  record JsonElement(Json value) {}

  record JsonbElement(Jsonb value) {}

  record TextElement(@Nullable String value) {}

  private Expansion() {}

  @SqlTableFunction
  static Iterator<JsonMember> jsonEach(Json object, CallContext context) {
    return members(reading(object, context), (key, value) -> new JsonMember(key, (Json) value));
  }

  @SqlTableFunction
  static Iterator<JsonbMember> jsonbEach(Jsonb object) {
    return members(object, (key, value) -> new JsonbMember(key, (Jsonb) value));
  }

  @SqlTableFunction
  static Iterator<TextMember> jsonEachText(Json object, CallContext context) {
    return members(reading(object, context), (key, value) -> new TextMember(key, value.unquoted()));
  }

  @SqlTableFunction
  static Iterator<TextMember> jsonbEachText(Jsonb object) {
    return members(object, (key, value) -> new TextMember(key, value.unquoted()));
  }

  @SqlTableFunction
  static Iterator<String> jsonObjectKeys(Json object, CallContext context) {
    return members(reading(object, context), (key, value) -> key);
  }

  @SqlTableFunction
  static Iterator<String> jsonbObjectKeys(Jsonb object) {
    return members(object, (key, value) -> key);
  }

  @SqlTableFunction
  static Iterator<JsonElement> jsonArrayElements(Json array, CallContext context) {
    return elements(reading(array, context), value -> new JsonElement((Json) value));
  }

  @SqlTableFunction
  static Iterator<JsonbElement> jsonbArrayElements(Jsonb array) {
    return elements(array, value -> new JsonbElement((Jsonb) value));
  }

  @SqlTableFunction
  static Iterator<TextElement> jsonArrayElementsText(Json array, CallContext context) {
    return elements(reading(array, context), value -> new TextElement(value.unquoted()));
  }

  @SqlTableFunction
  static Iterator<TextElement> jsonbArrayElementsText(Jsonb array) {
    return elements(array, value -> new TextElement(value.unquoted()));
  }

  private static <T> Iterator<T> members(JsonValue object, BiFunction<String, JsonValue, T> row) {
    object.require(Kind.OBJECT, "taking the members");
    return Iterators.transform(
        object.members().iterator(), member -> row.apply(member.getKey(), member.getValue()));
  }

  private static <T> Iterator<T> elements(JsonValue array, Function<JsonValue, T> row) {
    array.require(Kind.ARRAY, "taking the elements");
    return Iterators.transform(array.elements().iterator(), row::apply);
  }
}
