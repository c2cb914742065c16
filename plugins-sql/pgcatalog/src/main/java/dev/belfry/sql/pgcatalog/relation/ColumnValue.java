package dev.belfry.sql.pgcatalog.relation;

import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes what a definition of {@link Rows} gives into a value of its column's type. */
final class ColumnValue {
  private ColumnValue() {}

  static @Nullable Object as(SqlType type, @Nullable Object given, TextContext context) {
    Class<?> wanted = type.valueClass();
    if (given instanceof Optional<?> optional) {
      return as(type, optional.orElse(null), context);
    } else if (given instanceof List<?> items) {
      SqlType element = type.element().orElseThrow();
      SqlArray array = SqlArray.of(items).map(item -> as(element, item, context));
      return type.name().startsWith("_")
          ? array
          : SqlArray.of(array, new int[] {array.size()}, new int[] {0});
    } else if (given == null || wanted.isInstance(given)) {
      return given;
    } else if (given instanceof Character letter) {
      return (byte) letter.charValue();
    } else if (given instanceof Boolean truth) {
      return truth ? "YES" : "NO";
    } else if (given instanceof Number number && wanted == Long.class) {
      return number.longValue();
    }
    return type.parse(given.toString(), context);
  }

  static Object blank(SqlType type, TextContext context) {
    if (type.element().isPresent()) {
      return List.of();
    }
    return type.parse(
        type.category() == SqlType.Category.STRING || type == Types.CHAR || type == Types.BYTEA
            ? ""
            : "0",
        context);
  }
}
