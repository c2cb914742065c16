package dev.belfry.sql.plan;

import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Frame;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts what one step of a statement holds in memory, and refuses to pass the limit. */
final class WorkMemory {
  private static final int BYTES_PER_ROW = 64;
  private static final int BYTES_PER_VALUE = 48;

  private final String step;
  private final long limitBytes;
  private final Frame frame;
  private @Nullable Reservation reservation;
  private long usedBytes;

  WorkMemory(String step, Frame frame) {
    this.step = step;
    this.frame = frame;
    this.limitBytes = frame.environment.workMemory();
  }

  static long sizeOf(@Nullable Object[] row) {
    long bytes = BYTES_PER_ROW;
    for (Object value : row) {
      bytes += value == null ? Integer.BYTES : BYTES_PER_VALUE + lengthOf(value);
    }
    return bytes;
  }

  static long sizeOf(Row row) {
    return sizeOf(
        IntStream.range(0, row.table().columns().size()).mapToObj(row::get).toArray());
  }

  /** A negative number gives memory back. */
  void take(long bytes) {
    usedBytes += bytes;
    if (usedBytes > limitBytes) {
      throw Failure.LIMIT_EXCEEDED.because(
          "%s needs more than the %d bytes of work_mem. Add an index or a LIMIT, or raise it."
              .formatted(step, limitBytes));
    }
    reservation = reservation == null ? frame.reserve(step) : reservation;
    reservation.resize(usedBytes);
  }

  private static long lengthOf(Object value) {
    if (value instanceof String text) {
      return 2L * text.length();
    }
    if (value instanceof List<?> list) {
      return sizeOf(list.toArray());
    }
    return value instanceof byte[] bytes ? bytes.length : 0;
  }
}
