package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whether a jsonb has another in it, or some keys. */
@SqlTraits(volatility = IMMUTABLE)
final class Containment {
  /** Up to so many elements, looking through them all is quicker than making a set. */
  private static final int FEW = 16;

  private Containment() {}
  /** Only at the top does an array contain a bare scalar. */
  @SqlOperator("@>")
  @SqlFunction
  static boolean jsonbContains(Jsonb whole, Jsonb part, CallContext context) {
    return (whole.kind() == Kind.ARRAY && part.kind().isScalar())
        ? whole.elements().contains(part)
        : contains(whole, part, context);
  }

  @SqlOperator("<@")
  @SqlFunction
  static boolean jsonbContained(Jsonb part, Jsonb whole, CallContext context) {
    return jsonbContains(whole, part, context);
  }

  @SqlOperator("?")
  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static boolean jsonbExists(Jsonb value, String key) {
    return value.member(key) != null || value.asElements().contains(new Jsonb.Text(key));
  }

  @SqlOperator("?|")
  @SqlFunction
  static boolean jsonbExistsAny(Jsonb value, List<@Nullable String> keys, CallContext context) {
    return anyKey(value, keys, true, context);
  }

  @SqlOperator("?&")
  @SqlFunction
  static boolean jsonbExistsAll(Jsonb value, List<@Nullable String> keys, CallContext context) {
    return !anyKey(value, keys, false, context);
  }

  private static boolean anyKey(
      Jsonb value, List<@Nullable String> keys, boolean exists, CallContext context) {
    for (String key : keys) {
      context.checkStatement();
      if (key != null && jsonbExists(value, key) == exists) {
        return true;
      }
    }
    return false;
  }

  private static boolean contains(Jsonb whole, Jsonb part, CallContext context) {
    if (whole.kind() != part.kind() || whole.kind().isScalar()) {
      return whole.kind() == part.kind() && whole.equals(part);
    }
    for (Map.Entry<String, Jsonb> member : part.members()) {
      Jsonb value = whole.member(member.getKey());
      if (value == null || !contains(value, member.getValue(), context)) {
        return false;
      }
    }
    Collection<Jsonb> scalars = part.elements().size() <= FEW
        ? whole.elements()
        : whole.elements().stream()
            .filter(one -> one.kind().isScalar())
            .collect(Collectors.toSet());
    for (Jsonb wanted : part.elements()) {
      if (!(wanted.kind().isScalar()
          ? scalars.contains(wanted)
          : anyContains(whole.elements(), wanted, context))) {
        return false;
      }
    }
    return true;
  }

  private static boolean anyContains(List<Jsonb> elements, Jsonb part, CallContext context) {
    context.checkStatement();
    for (Jsonb element : elements) {
      if (contains(element, part, context)) {
        return true;
      }
    }
    return false;
  }
}
