package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Collects values in an array, or pairs in an object. The strict ones leave out NULL values, and
 * the unique ones refuse a repeated key.
 */
@SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
final class JsonAggregates {
  private JsonAggregates() {}

  @SqlAggregate
  static JsonArray jsonAgg() {
    return new JsonArray(false);
  }

  @SqlAggregate
  static JsonArray jsonAggStrict() {
    return new JsonArray(true);
  }

  @SqlAggregate
  static JsonbArray jsonbAgg() {
    return new JsonbArray(false);
  }

  @SqlAggregate
  static JsonbArray jsonbAggStrict() {
    return new JsonbArray(true);
  }

  @SqlAggregate
  static JsonObject jsonObjectAgg() {
    return new JsonObject(false, false);
  }

  @SqlAggregate
  static JsonObject jsonObjectAggStrict() {
    return new JsonObject(true, false);
  }

  @SqlAggregate
  static JsonObject jsonObjectAggUnique() {
    return new JsonObject(false, true);
  }

  @SqlAggregate
  static JsonObject jsonObjectAggUniqueStrict() {
    return new JsonObject(true, true);
  }

  @SqlAggregate
  static JsonbObject jsonbObjectAgg() {
    return new JsonbObject(false, false);
  }

  @SqlAggregate
  static JsonbObject jsonbObjectAggStrict() {
    return new JsonbObject(true, false);
  }

  @SqlAggregate
  static JsonbObject jsonbObjectAggUnique() {
    return new JsonbObject(false, true);
  }

  @SqlAggregate
  static JsonbObject jsonbObjectAggUniqueStrict() {
    return new JsonbObject(true, true);
  }

  /** What all four states share. */
  private abstract static class Collecting {
    private final boolean strict;
    private final @Nullable Set<String> keys;
    boolean hasRows;

    Collecting(boolean strict, boolean unique) {
      this.strict = strict;
      this.keys = unique ? new HashSet<>() : null;
    }

    boolean takes(@Nullable Object value) {
      hasRows = true;
      return value != null || !strict;
    }

    String checked(String key) {
      if (keys != null && !keys.add(key)) {
        throw new BelfryException(
            "22030", "the key " + quote(key) + " comes twice in a JSON object");
      }
      return key;
    }
  }

  static final class JsonArray extends Collecting {
    private final StringBuilder out = new StringBuilder();

    JsonArray(boolean strict) {
      super(strict, false);
    }

    public void add(@Nullable Object value, SqlType type, CallContext context) {
      if (takes(value)) {
        out.append(out.isEmpty() ? "" : Conversion.isContainer(value) ? ", \n " : ", ")
            .append(Conversion.toText(value, type, context));
      }
    }

    public @Nullable Json result() {
      return hasRows ? Construction.json("[" + out + "]") : null;
    }
  }

  static final class JsonbArray extends Collecting {
    private final List<Jsonb> elements = new ArrayList<>();

    JsonbArray(boolean strict) {
      super(strict, false);
    }

    public void add(@Nullable Object value, SqlType type, CallContext context) {
      if (takes(value)) {
        elements.add(Conversion.toTree(value, type, context));
      }
    }

    public @Nullable Jsonb result() {
      return hasRows ? Jsonb.array(List.copyOf(elements)) : null;
    }
  }

  static final class JsonObject extends Collecting {
    private final StringJoiner out = new StringJoiner(", ", "{ ", " }");

    JsonObject(boolean strict, boolean unique) {
      super(strict, unique);
    }

    public void add(
        @OfType("any") @Nullable Object key,
        @OfType("any") @Nullable Object value,
        CallTypes types,
        CallContext context) {
      String name =
          checked(Conversion.toKey(key, types.argument(0), SqlError.NULL_NOT_ALLOWED, context));
      if (takes(value)) {
        out.add(JsonbPrinter.quoted(name) + " : "
            + Conversion.toText(value, types.argument(1), context));
      }
    }

    public @Nullable Json result() {
      return hasRows ? Construction.json(out.toString()) : null;
    }
  }

  static final class JsonbObject extends Collecting {
    private final SortedMap<String, Jsonb> fields = Jsonb.newFields();

    JsonbObject(boolean strict, boolean unique) {
      super(strict, unique);
    }

    public void add(
        @OfType("any") @Nullable Object key,
        @OfType("any") @Nullable Object value,
        CallTypes types,
        CallContext context) {
      String name =
          checked(Conversion.toKey(key, types.argument(0), SqlError.BAD_PARAMETER, context));
      if (takes(value)) {
        fields.put(name, Conversion.toTree(value, types.argument(1), context));
      }
    }

    public @Nullable Jsonb result() {
      return hasRows ? Jsonb.object(new TreeMap<>(fields)) : null;
    }
  }
}
