package dev.belfry.sql.executor.rules;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Row;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts between the engine's rows and SQL's. */
final class RowValues {
  private static final int SHOWN_CHARS = 64;

  private RowValues() {}

  static @Nullable RowValue of(@Nullable Row row, RowType type) {
    return row == null ? null : type.valueOf(fieldsOf(row, type));
  }

  static @Nullable Object[] fieldsOf(Row row, RowType type) {
    List<RowType.Field> fields = type.fields();
    @Nullable Object[] values = new Object[fields.size()];
    Arrays.setAll(values, i -> fields.get(i).type().fromEngine(row.get(i)));
    return values;
  }

  /**
   * A row with the fields in which {@code changed} differs from {@code original}, which is that
   * row's value.
   */
  @SuppressWarnings("ReferenceEquality") // only to spare a conversion
  static Row applied(Row row, RowValue original, RowValue changed) {
    Row.Builder builder = row.toBuilder();
    List<RowType.Field> fields = original.type().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (changed.get(i) != original.get(i)) {
        builder.set(
            i,
            fields.get(i).type().toStored(changed.get(i), row.table().columns().get(i)));
      }
    }
    return builder.build();
  }

  /** As in {@code (1, null, eu)}. */
  static String describe(Row row, IntStream positions, RowType type, TextContext context) {
    return positions
        .mapToObj(position -> {
          SqlType own = type.fields().get(position).type();
          Object value = own.fromEngine(row.get(position));
          String text = value == null ? "null" : own.format(value, context);
          return text.codePointCount(0, text.length()) > SHOWN_CHARS
              ? text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARS)) + "..."
              : text;
        })
        .collect(joining(", ", "(", ")"));
  }
}
