package dev.belfry.sql.spi.type;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of a {@link RowType}, which knows its fields. Immutable. */
public final class RowValue {
  private final RowType type;
  private final @Nullable Object[] values;

  RowValue(RowType type, @Nullable Object[] values) {
    this.type = type;
    this.values = values;
  }

  /** Its own type, which is never {@link Types#RECORD}. */
  public RowType type() {
    return type;
  }

  /** The value of a field, counted from 0; null for NULL. */
  public @Nullable Object get(int field) {
    return values[field];
  }

  /** The values of all fields. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }
}
