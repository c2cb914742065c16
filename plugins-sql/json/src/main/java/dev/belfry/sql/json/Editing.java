package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.json.PathEdit.Mode;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes changed copies of a jsonb. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Editing {
  private Editing() {}
  /** Two objects are merged. Anything else makes an array. */
  @SqlOperator("||")
  @SqlFunction
  static Jsonb jsonbConcat(Jsonb left, Jsonb right, CallContext context) {
    context.reserve(left.heapBytes() + right.heapBytes());
    if (left.kind() != Kind.OBJECT || right.kind() != Kind.OBJECT) {
      return Jsonb.array(
          Stream.concat(left.asElements().stream(), right.asElements().stream()).toList());
    }
    SortedMap<String, Jsonb> fields = new TreeMap<>(left.fields());
    fields.putAll(right.fields());
    return Jsonb.object(fields);
  }

  @SqlOperator("-")
  @SqlFunction
  static Jsonb jsonbDelete(Jsonb from, String key, CallContext context) {
    return without(from, List.of(key), context);
  }
  /** Takes these keys out of an object, or these strings out of an array. */
  @SqlOperator("-")
  static Jsonb without(Jsonb from, List<@Nullable String> keys, CallContext context) {
    if (from.kind().isScalar()) {
      throw SqlError.BAD_PARAMETER.because("nothing can be deleted from a JSON scalar");
    }
    context.reserve(from.heapBytes());
    Set<@Nullable String> unwanted = new HashSet<>(keys);
    if (from.kind() == Kind.ARRAY) {
      return Jsonb.array(from.elements().stream()
          .filter(one -> !(one instanceof Jsonb.Text text && unwanted.contains(text.value())))
          .toList());
    }
    SortedMap<String, Jsonb> fields = new TreeMap<>(from.fields());
    fields.keySet().removeIf(unwanted::contains);
    return Jsonb.object(fields);
  }

  @SqlOperator("-")
  @SqlFunction
  static Jsonb jsonbDelete(Jsonb from, int index, CallContext context) {
    from.require(Kind.ARRAY, "deleting by a number");
    return jsonbDeletePath(from, List.of(Integer.toString(index)), context);
  }

  @SqlOperator("#-")
  @SqlFunction
  static Jsonb jsonbDeletePath(Jsonb from, List<@Nullable String> path, CallContext context) {
    return new PathEdit(path, null, Mode.EXISTING, context).applyTo(from);
  }

  @SqlFunction
  static Jsonb jsonbSet(
      @Named("jsonb_in") Jsonb target,
      @Named("path") List<@Nullable String> path,
      @Named("replacement") Jsonb value,
      @Named("create_if_missing") @Default("true") boolean creates,
      CallContext context) {
    return new PathEdit(path, value, creates ? Mode.CREATE : Mode.EXISTING, context)
        .applyTo(target);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
  static @Nullable Jsonb jsonbSetLax(
      @Named("jsonb_in") @Nullable Jsonb target,
      @Named("path") @Nullable List<@Nullable String> path,
      @Named("replacement") @Nullable Jsonb value,
      @Named("create_if_missing") @Default("true") @Nullable Boolean creates,
      @Named("null_value_treatment") @Default("use_json_null") @Nullable String treatment,
      CallContext context) {
    if (target == null || path == null || creates == null) {
      return null;
    }
    if (value != null && treatment != null) {
      return jsonbSet(target, path, value, creates, context);
    }
    return switch (String.valueOf(treatment)) {
      case "use_json_null" -> jsonbSet(target, path, Jsonb.Literal.NULL, creates, context);
      case "delete_key" -> jsonbDeletePath(target, path, context);
      case "return_target" -> target;
      case "raise_exception" ->
        throw SqlError.NULL_NOT_ALLOWED.because("the new value of jsonb_set_lax is NULL");
      default ->
        throw SqlError.BAD_PARAMETER.because(
            "null_value_treatment is use_json_null, delete_key, return_target or raise_exception");
    };
  }

  @SqlFunction
  static Jsonb jsonbInsert(
      @Named("jsonb_in") Jsonb target,
      @Named("path") List<@Nullable String> path,
      @Named("replacement") Jsonb value,
      @Named("insert_after") @Default("false") boolean after,
      CallContext context) {
    return new PathEdit(path, value, after ? Mode.INSERT_AFTER : Mode.INSERT_BEFORE, context)
        .applyTo(target);
  }
}
