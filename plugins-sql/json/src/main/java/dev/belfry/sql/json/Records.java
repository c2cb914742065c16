package dev.belfry.sql.json;

import static dev.belfry.sql.json.Extraction.reading;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of JSON objects. A field without a member keeps its value in the base row, or is NULL.
 */
@SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
final class Records {
  private Records() {}

  @SqlFunction
  static @Nullable Object jsonPopulateRecord(
      @Nullable Object base, @Nullable Json object, CallTypes types, CallContext context) {
    return object == null
        ? base
        : row(rowType(base, types), base, reading(object, context), context);
  }

  @SqlFunction
  static @Nullable Object jsonbPopulateRecord(
      @Nullable Object base, @Nullable Jsonb object, CallTypes types, CallContext context) {
    return object == null ? base : row(rowType(base, types), base, object, context);
  }

  @SqlFunction
  static boolean jsonbPopulateRecordValid(
      @Nullable Object base, @Nullable Jsonb object, CallTypes types, CallContext context) {
    try {
      if (object != null) {
        row(asRowType(types.argument(0)), base, object, context);
      }
      return true;
    } catch (BelfryException e) {
      if (!e.code().startsWith("22")) {
        throw e;
      }
      return false;
    }
  }

  @SqlTableFunction
  static Iterator<Object> jsonPopulateRecordset(
      @Nullable Object base, @Nullable Json array, CallTypes types, CallContext context) {
    return List.<Object>copyOf(
            rows(base, array == null ? null : reading(array, context), types, context))
        .iterator();
  }

  @SqlTableFunction
  static Iterator<Object> jsonbPopulateRecordset(
      @Nullable Object base, @Nullable Jsonb array, CallTypes types, CallContext context) {
    return List.<Object>copyOf(rows(base, array, types, context)).iterator();
  }

  @SqlFunction
  static @Nullable RowValue jsonToRecord(
      @Nullable Json object, CallTypes types, CallContext context) {
    return (RowValue) jsonPopulateRecord(null, object, types, context);
  }

  @SqlFunction
  static @Nullable RowValue jsonbToRecord(
      @Nullable Jsonb object, CallTypes types, CallContext context) {
    return (RowValue) jsonbPopulateRecord(null, object, types, context);
  }

  @SqlTableFunction
  static Iterator<RowValue> jsonToRecordset(
      @Nullable Json array, CallTypes types, CallContext context) {
    return rows(null, array == null ? null : reading(array, context), types, context)
        .iterator();
  }

  @SqlTableFunction
  static Iterator<RowValue> jsonbToRecordset(
      @Nullable Jsonb array, CallTypes types, CallContext context) {
    return rows(null, array, types, context).iterator();
  }

  private static RowType rowType(@Nullable Object base, CallTypes types) {
    return base instanceof RowValue row ? row.type() : asRowType(types.result());
  }

  private static RowType asRowType(SqlType type) {
    if (type == Types.RECORD) {
      throw SqlError.NOT_SUPPORTED.because(
          "the fields of the record are unknown; give a row type, or a list of columns");
    }
    if (type instanceof RowType row) {
      return row;
    }
    throw SqlError.TYPE_MISMATCH.because("a record to populate cannot be of type " + type);
  }

  private static List<RowValue> rows(
      @Nullable Object base, @Nullable JsonValue array, CallTypes types, CallContext context) {
    RowType type = rowType(base, types);
    if (array == null) {
      return List.of();
    }
    array.require(Kind.ARRAY, "a set of records");
    return array.elements().stream()
        .map(object -> row(type, base, object, context))
        .toList();
  }

  private static RowValue row(
      RowType type, @Nullable Object base, JsonValue object, CallContext context) {
    object.require(Kind.OBJECT, "a record");
    Map<String, JsonValue> members = new HashMap<>();
    object.members().forEach(member -> members.put(member.getKey(), member.getValue()));
    @Nullable Object[] values = new Object[type.fields().size()];
    context.reserve(Jsonb.NODE_BYTES + (long) Long.BYTES * values.length);
    for (int i = 0; i < values.length; i++) {
      RowType.Field field = type.fields().get(i);
      JsonValue member = members.get(field.name());
      Object old = base instanceof RowValue row ? row.get(i) : null;
      values[i] =
          member == null ? old : value(member, field.type(), field.modifier(), old, context);
    }
    return type.valueOf(values);
  }

  private static @Nullable Object value(
      JsonValue json, SqlType type, int modifier, @Nullable Object old, CallContext context) {
    if (json.kind() == Kind.NULL) {
      return null;
    }
    if (json.kind() != Kind.STRING && type instanceof RowType row) {
      return row(row, old, json, context);
    }
    if (json.kind() != Kind.STRING && type.element().isPresent()) {
      return array(json, type.element().get(), modifier, depthOf(json), context);
    }
    String text = type == JsonType.JSON || type == JsonbType.JSONB
        ? json.text()
        : requireNonNull(json.unquoted());
    context.reserve(type.heapBytesOfForm(text.length()));
    Object value = type.parse(text, modifier, context);
    return modifier == SqlType.NO_MODIFIER ? value : type.assign(value, modifier);
  }
  /** The first elements decide how many dimensions an array has. */
  private static int depthOf(JsonValue json) {
    int depth = 0;
    for (JsonValue first = json;
        first != null && first.kind() == Kind.ARRAY;
        first = Iterables.getFirst(first.elements(), null)) {
      SqlArray.checkDimensions(++depth);
    }
    return depth;
  }

  private static List<?> array(
      JsonValue json, SqlType element, int modifier, int dimensions, CallContext context) {
    if (json.kind() != Kind.ARRAY) {
      throw SqlError.BAD_TEXT.because("an array needs a JSON array, not " + quote(json.text()));
    }
    if (dimensions == 1) {
      return json.elements().stream()
          .map(item -> value(item, element, modifier, null, context))
          .toList();
    }
    List<List<?>> items = json.elements().stream()
        .<List<?>>map(item -> array(item, element, modifier, dimensions - 1, context))
        .toList();
    if (!items.stream().allMatch(item -> SqlArray.of(item).hasShapeOf(SqlArray.of(items.get(0))))) {
      throw SqlError.BAD_TEXT.because(
          "the arrays inside " + quote(json.text()) + " differ in their shape");
    }
    return SqlArray.stacking(items);
  }
}
