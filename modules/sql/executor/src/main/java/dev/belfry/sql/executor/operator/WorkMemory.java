package dev.belfry.sql.executor.operator;

import dev.belfry.api.Reservation;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one step of a run holds, within {@code work_mem} and the engine's budget. */
public final class WorkMemory {
  /** An array's header, and the entry by which a list or a tree holds it. */
  private static final int BYTES_PER_ROW = 64;

  /** It reserves a little ahead, so that most rows need no call. */
  private static final int STEP_BYTES = Frame.UNRESERVED_BYTES;

  private final String step;
  private final Frame frame;
  private final long limitBytes;
  private @Nullable Reservation reservation;
  private long usedBytes;
  private long coveredBytes = Frame.UNRESERVED_BYTES;

  private WorkMemory(String step, Frame frame, long limitBytes) {
    this.step = step;
    this.frame = frame;
    this.limitBytes = limitBytes;
  }

  public static WorkMemory of(String step, Frame frame) {
    return new WorkMemory(step, frame, frame.workMemory());
  }

  /** For what {@code work_mem} does not limit. */
  public static WorkMemory unlimited(String step, Frame frame) {
    return new WorkMemory(step, frame, Long.MAX_VALUE);
  }

  /** About how much heap a row takes whose first values have these types. */
  public static long sizeOf(@Nullable Object[] row, List<SqlType> types) {
    long bytes = BYTES_PER_ROW;
    for (int i = 0; i < types.size(); i++) {
      Object value = row[i];
      bytes += value == null ? Integer.BYTES : types.get(i).heapBytes(value);
    }
    return bytes;
  }

  public void take(long bytes) {
    resize(usedBytes + bytes);
  }

  void resize(long bytes) {
    if (bytes > limitBytes) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "%s needs more than the %d bytes of work_mem. Add an index or a LIMIT, or raise it."
              .formatted(step, limitBytes));
    }
    if (bytes > coveredBytes || bytes < coveredBytes - 2 * STEP_BYTES) {
      reservation = reservation == null ? frame.newReservation(step) : reservation;
      reservation.resize(bytes + STEP_BYTES);
      coveredBytes = bytes + STEP_BYTES;
    }
    usedBytes = bytes;
  }
}
