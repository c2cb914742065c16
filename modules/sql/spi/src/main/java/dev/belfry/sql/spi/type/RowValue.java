package dev.belfry.sql.spi.type;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of a {@link RowType}, which knows its fields. Immutable. */
public final class RowValue {
  private final RowType type;
  private final @Nullable Object[] values;

  /** Worked out once, since rows may share their parts. Threads that race find the same. */
  private volatile long heapBytes;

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

  long heapBytes() {
    long bytes = heapBytes;
    if (bytes == 0) {
      bytes = 2L * SqlType.OBJECT_BYTES;
      for (int i = 0; i < values.length; i++) {
        Object part = values[i];
        bytes += part == null ? Integer.BYTES : type.fields().get(i).type().heapBytes(part);
      }
      heapBytes = bytes;
    }
    return bytes;
  }
}
