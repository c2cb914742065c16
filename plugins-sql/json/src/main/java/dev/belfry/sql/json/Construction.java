package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.base.CharMatcher;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes JSON of SQL's values. The spacing of each json is that which PostgreSQL's clients see. */
@SqlTraits(volatility = STABLE, quick = true)
final class Construction {
  private Construction() {}

  @SqlFunction
  static Json toJson(Object value, SqlType type, CallContext context) {
    return json(Conversion.toText(value, type, context));
  }

  @SqlFunction
  static Jsonb toJsonb(Object value, SqlType type, CallContext context) {
    return Conversion.toTree(value, type, context);
  }

  @SqlFunction
  static Json rowToJson(RowValue row, @Default("false") boolean pretty, CallContext context) {
    return json(Conversion.toText(row, row.type(), pretty ? ",\n " : ",", context));
  }

  @SqlFunction
  static Json arrayToJson(
      List<?> array, @Default("false") boolean pretty, CallTypes types, CallContext context) {
    return json(Conversion.toText(array, types.argument(0), pretty ? ",\n " : ",", context));
  }

  @SqlFunction
  static Json jsonBuildArray() {
    return new Json("[]");
  }

  @SqlFunction
  static Jsonb jsonbBuildArray() {
    return Jsonb.array(List.of());
  }

  @SqlFunction
  static Json jsonBuildObject() {
    return new Json("{}");
  }

  @SqlFunction
  static Jsonb jsonbBuildObject() {
    return Jsonb.object(Jsonb.newFields());
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Json jsonBuildArray(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values,
      CallTypes types,
      CallContext context) {
    if (values == null) {
      return null;
    }
    StringJoiner out = new StringJoiner(", ", "[", "]");
    for (int i = 0; i < values.size(); i++) {
      out.add(Conversion.toText(values.get(i), types.argument(i), context));
    }
    return json(out.toString());
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Jsonb jsonbBuildArray(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values,
      CallTypes types,
      CallContext context) {
    return values == null
        ? null
        : Jsonb.array(IntStream.range(0, values.size())
            .mapToObj(i -> Conversion.toTree(values.get(i), types.argument(i), context))
            .toList());
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Json jsonBuildObject(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> pairs,
      CallTypes types,
      CallContext context) {
    return pairs == null ? null : object(pairs, types::argument, context);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Jsonb jsonbBuildObject(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> pairs,
      CallTypes types,
      CallContext context) {
    if (pairs == null) {
      return null;
    }
    requirePairs(pairs);
    SortedMap<String, Jsonb> fields = Jsonb.newFields();
    for (int i = 0; i < pairs.size(); i += 2) {
      fields.put(
          Conversion.toKey(pairs.get(i), types.argument(i), SqlError.BAD_PARAMETER, context),
          Conversion.toTree(pairs.get(i + 1), types.argument(i + 1), context));
    }
    return Jsonb.object(fields);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Json jsonObject(List<@Nullable String> pairs, CallContext context) {
    SqlArray shape = SqlArray.of(pairs);
    if (shape.dimensions() > 2
        || (shape.dimensions() == 2 && shape.length(1) != 2)
        || pairs.size() % 2 != 0) {
      throw SqlError.BAD_SUBSCRIPT.because(
          "the array must have keys and values in turn, or in two columns");
    }
    return object(pairs, i -> Types.TEXT, context);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Json jsonObject(
      List<@Nullable String> keys, List<@Nullable String> values, CallContext context) {
    if (keys.size() != values.size()
        || SqlArray.of(keys).dimensions() > 1
        || SqlArray.of(values).dimensions() > 1) {
      throw SqlError.BAD_SUBSCRIPT.because(
          "the keys and values must be arrays of one dimension and one length");
    }
    return object(
        IntStream.range(0, 2 * keys.size())
            .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2))
            .toList(),
        i -> Types.TEXT,
        context);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Jsonb jsonbObject(List<@Nullable String> pairs, CallContext context) {
    return JsonCasts.toJsonb(jsonObject(pairs, context), context);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Jsonb jsonbObject(
      List<@Nullable String> keys, List<@Nullable String> values, CallContext context) {
    return JsonCasts.toJsonb(jsonObject(keys, values, context), context);
  }
  /** A text with few brackets cannot be too deep, and so is not read again. */
  static Json json(String text) {
    return CharMatcher.anyOf("[{").countIn(text) <= Jsonb.MAX_DEPTH
        ? new Json(text)
        : JsonReader.validated(text);
  }

  private static Json object(List<?> pairs, IntFunction<SqlType> types, CallContext context) {
    requirePairs(pairs);
    StringJoiner out = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < pairs.size(); i += 2) {
      out.add(JsonbPrinter.quoted(
              Conversion.toKey(pairs.get(i), types.apply(i), SqlError.NULL_NOT_ALLOWED, context))
          + " : " + Conversion.toText(pairs.get(i + 1), types.apply(i + 1), context));
    }
    return json(out.toString());
  }

  private static void requirePairs(List<?> arguments) {
    if (arguments.size() % 2 != 0) {
      throw SqlError.BAD_PARAMETER.because("the last key of the JSON object has no value");
    }
  }
}
