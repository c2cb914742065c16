package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code value['key'][0]} on a jsonb, to read and to assign. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class Subscripts {
  private Subscripts() {}

  @SqlFunction
  static @Nullable Jsonb belfrySubscript(
      @Nullable Jsonb value, @Variadic @OfType("any") @Nullable List<@Nullable Object> subscripts) {
    List<@Nullable String> path = path(subscripts);
    return value == null ? null : Extraction.atPath(value, path);
  }
  /** Assigning into NULL starts an array or an object, as the first subscript needs. */
  @SqlFunction
  static Jsonb belfryAssignSubscript(
      @Nullable Jsonb target,
      @Nullable Jsonb value,
      @Variadic @OfType("any") @Nullable List<@Nullable Object> subscripts,
      CallContext context) {
    List<@Nullable String> path = path(subscripts);
    boolean isIndex =
        subscripts != null && !subscripts.isEmpty() && subscripts.get(0) instanceof Number;
    Jsonb container = target != null
        ? target
        : isIndex ? Jsonb.array(List.of()) : Jsonb.object(Jsonb.newFields());
    return new PathEdit(
            path, value == null ? Jsonb.Literal.NULL : value, PathEdit.Mode.ASSIGN, context)
        .applyTo(container);
  }

  private static List<@Nullable String> path(@Nullable List<@Nullable Object> subscripts) {
    List<@Nullable String> path = new ArrayList<>();
    for (Object subscript : subscripts == null ? List.of() : subscripts) {
      if (!(subscript == null
          || subscript instanceof String
          || subscript instanceof Integer
          || subscript instanceof Short)) {
        throw SqlError.TYPE_MISMATCH.because("a subscript of a jsonb is an integer or a text");
      }
      path.add(subscript == null ? null : subscript.toString());
    }
    return path;
  }
}
