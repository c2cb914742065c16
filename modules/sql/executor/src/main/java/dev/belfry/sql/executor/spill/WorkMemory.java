package dev.belfry.sql.executor.spill;

import dev.belfry.api.Reservation;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.SqlType;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one step of a run holds, in memory and on disk. For one thread at a time. */
public final class WorkMemory {
  /** An array's header, and the entry by which a list or a table holds it. */
  private static final int BYTES_PER_ROW = 40;

  /**
   * A step gets this much even from a short budget, since spilling less would take longer than
   * failing.
   */
  private static final int MIN_BYTES = 32 << 10;

  private static final int MIN_SPARE_BYTES = 512 << 10;

  /** A boxed number or a date, with its place in the row. */
  private static final int WORD_BYTES = 40;

  private final String step;
  private final Frame frame;
  private final long limitBytes;
  private @Nullable Reservation reservation;
  private @Nullable Set<Tape> tapes;
  private long usedBytes;
  private long coveredBytes = Frame.UNRESERVED_BYTES;

  public WorkMemory(String step, Frame frame) {
    this(step, frame, frame.workMemory());
  }

  public WorkMemory(String step, Frame frame, long limitBytes) {
    this.step = step;
    this.frame = frame;
    this.limitBytes = limitBytes;
  }

  /** About how much heap a row takes whose first values have these types. */
  public static long sizeOf(@Nullable Object[] row, List<SqlType> types) {
    long bytes = BYTES_PER_ROW;
    for (int i = 0; i < types.size(); i++) {
      Object value = row[i];
      bytes += value == null
          ? Integer.BYTES
          : isWord(value) ? WORD_BYTES : types.get(i).heapBytes(value);
    }
    return bytes;
  }

  /** The commonest values, which need no call of their type. */
  private static boolean isWord(Object value) {
    return value instanceof Integer || value instanceof Long || value instanceof LocalDate;
  }

  /** False, having taken nothing, if the step must spill. */
  public boolean tryTake(long bytes) {
    long wanted = usedBytes + bytes;
    if (usedBytes == 0 || wanted <= MIN_BYTES) {
      take(bytes);
      return true;
    }
    if (wanted > limitBytes) {
      return false;
    }
    if (wanted > coveredBytes) {
      // It grows only while that leaves room for the steps after it, and for other sessions.
      long spare = MIN_SPARE_BYTES + wanted / 4;
      if (!reservation().tryGrow(ahead(wanted) + spare - reservation().bytes())) {
        return false;
      }
      reservation().shrink(spare);
      coveredBytes = ahead(wanted);
    }
    usedBytes = wanted;
    return true;
  }

  /** For what cannot spill. Fails if the budget has no room. */
  public void take(long bytes) {
    resize(usedBytes + bytes);
  }

  public void resize(long bytes) {
    if (bytes > coveredBytes || ahead(ahead(bytes)) < coveredBytes) {
      reservation().resize(ahead(bytes));
      coveredBytes = ahead(bytes);
    }
    usedBytes = bytes;
  }

  long usedBytes() {
    return usedBytes;
  }

  Frame frame() {
    return frame;
  }

  Tape newTape() {
    Set<Tape> open = tapes == null ? new HashSet<>() : tapes;
    if (tapes == null) {
      tapes = open;
      frame.onClose(() -> List.copyOf(open).forEach(Tape::close));
    }
    return new Tape(frame.once(SpillFile.class, SpillFile::new), open);
  }

  /** It reserves a little ahead, so that most rows need no call. */
  private static long ahead(long bytes) {
    return bytes + Frame.UNRESERVED_BYTES + bytes / 32;
  }

  private Reservation reservation() {
    if (reservation == null) {
      reservation = frame.newReservation(step);
    }
    return reservation;
  }
}
