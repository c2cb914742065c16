package dev.belfry.sql.session;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.CustomValue;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between SQL's values and those that an application gives and gets. */
final class JavaValues {
  private JavaValues() {}

  /** A value of the parameter's class, from one of that class, a number that fits, or its text. */
  static @Nullable Object toParameter(
      @Nullable Object value, SqlType type, String name, TextContext context) {
    if (value == null) {
      return null;
    }
    if (value instanceof String text && type.category() != SqlType.Category.STRING) {
      return type.parse(text, context);
    }
    if (value instanceof CustomValue custom) {
      return type.parse(custom.toString(), TextContext.in(UTC));
    }
    SqlType element = type.element().orElse(null);
    if (element != null && value instanceof Collection<?> items) {
      if (!items.isEmpty() && items.stream().allMatch(Collection.class::isInstance)) {
        return SqlArray.stacking(items.stream()
            .map(item -> (List<?>) requireNonNull(toParameter(item, type, name, context)))
            .toList());
      }
      List<@Nullable Object> fitted = new ArrayList<>(items);
      fitted.replaceAll(item -> toParameter(item, element, name, context));
      return fitted;
    }
    if (type instanceof StoredType stored) {
      return stored.column(name, SqlType.NO_MODIFIER).fit(value);
    }
    if (!type.valueClass().isInstance(value)) {
      throw SqlError.TYPE_MISMATCH.because(
          "%s is of type %s, not a %s".formatted(name, type, value.getClass().getSimpleName()));
    }
    return value;
  }

  /** An application cannot see an extension's classes, so it gets the text of such a value. */
  static @Nullable Object fromResult(@Nullable Object value, SqlType type, TextContext context) {
    SqlType element = type.element().orElse(null);
    if (element != null && value != null) {
      return SqlArray.of((List<?>) value)
          .map(item -> fromResult(item, element, context))
          .nested();
    }
    boolean isPlain = type instanceof StoredType || type == Types.FLOAT4 || type == Types.OID;
    return value == null || isPlain ? value : type.format(value, context);
  }
}
