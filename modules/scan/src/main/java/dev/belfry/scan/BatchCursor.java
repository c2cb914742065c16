package dev.belfry.scan;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.Field;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.StoredRow;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor over a run's batches. It decodes a column only when that is asked for. */
final class BatchCursor implements Cursor {
  private final ScanPlan plan;
  private final ColumnDecoder[] columns;

  private final ScanControl control;
  private final Reservation memory;
  private final Runnable onClose;

  /** Null once it is closed, since nothing is then reserved for the run's batches. */
  private @Nullable Run run;

  private @Nullable Entries batch;
  private long batchNumber;
  private long batchBytes;
  private int count;
  private int entry;
  private long remaining;
  private boolean exhausted;

  BatchCursor(
      ScanPlan plan,
      Field[] fields,
      Run run,
      ScanControl control,
      Reservation memory,
      Runnable onClose) {
    this.plan = plan;
    this.columns = new ColumnDecoder[fields.length];
    Arrays.setAll(columns, i -> new ColumnDecoder(fields[i], memory));
    this.run = run;
    this.control = control;
    this.memory = memory;
    this.batchBytes = memory.bytes();
    this.onClose = onClose;
    remaining = plan.scan.maxRows();
  }

  @Override
  public boolean next() {
    if (entry + 1 < count) {
      entry++;
      return true;
    }
    return nextBatch();
  }

  @Override
  public boolean isNull(int position) {
    return columns[position].field.isNull(currentBatch(), entry);
  }

  @Override
  public long getLong(int position) {
    if (!columns[position].field.column().type().isInteger()) {
      throw notOfType(position, "an integer");
    }
    return word(position);
  }

  @Override
  public double getDouble(int position) {
    if (columns[position].field.column().type() != Type.FLOAT8) {
      throw notOfType(position, "float8");
    }
    return Double.longBitsToDouble(word(position));
  }

  @Override
  public @Nullable Object get(int position) {
    return columns[position].get(currentBatch(), batchNumber, entry);
  }

  @Override
  @SuppressWarnings("unchecked") // positionOf() has checked the type
  public <T> @Nullable T get(Column<T> column) {
    return (T) get(positionOf(column));
  }

  @Override
  public Row row() {
    Entries entries = currentBatch();
    ScanTarget target = plan.target;
    IndexLayout index = target.index();
    if (index == null || plan.visitsTable) {
      return new StoredRow(target.table(), entries.key(entry), entries.value(entry));
    }
    byte[] indexKey = entries.key(entry);
    byte[] key = index.primaryKey(indexKey);
    byte[] value;
    try {
      value = target.tableTree().get(key);
    } catch (BelfryException e) {
      throw control.explain(e);
    }
    if (value == null) {
      throw RowFetcher.missingRow(index, indexKey);
    }
    return new StoredRow(target.table(), key, value);
  }

  @Override
  public boolean isPart() {
    return run != null && run.isPart();
  }

  @Override
  public void close() {
    Run open = run;
    if (open == null) {
      return;
    }
    run = null;
    batch = null;
    count = 0;
    batchNumber++;
    for (ColumnDecoder column : columns) {
      column.close();
    }
    try {
      open.close();
    } finally {
      memory.close();
      onClose.run();
    }
  }

  private boolean nextBatch() {
    if (exhausted) {
      return false;
    }
    Run open = run;
    if (open == null) { // a plain false would pass off part of the rows as all of them
      throw new BelfryException(
          SqlState.WRONG_STATE, "the cursor has failed, been closed, or outlived its transaction");
    }
    Entries next = null;
    try {
      next = remaining > 0 ? nextReserved(open) : null;
      exhausted = next == null;
    } catch (BelfryException e) {
      throw control.explain(e);
    } finally {
      if (next == null) {
        close();
      }
    }
    if (next == null) {
      return false;
    }
    batch = next;
    batchNumber++;
    count = (int) Math.min(next.count(), remaining);
    remaining -= count;
    entry = 0;
    return true;
  }

  /** Reserves before a long value is fetched. The run's other batches are taken to be alike. */
  private @Nullable Entries nextReserved(Run open) {
    Entries next = open.next();
    if (next != null) {
      long bytes = next.heapBytes() * open.maxBatches() + next.longValueBytes();
      if (bytes > batchBytes) {
        memory.grow(bytes - batchBytes);
        batchBytes = bytes;
      }
    }
    return next;
  }

  private long word(int position) {
    return columns[position].words(currentBatch(), batchNumber).words()[entry];
  }

  private Entries currentBatch() {
    if (batch == null) {
      throw new BelfryException(
          SqlState.WRONG_STATE, "the cursor is on no row; read one after next() returns true");
    }
    return batch;
  }

  private int positionOf(Column<?> column) {
    List<Column<?>> selected = plan.scan.columns();
    for (int position = 0; position < columns.length; position++) {
      Column<?> candidate = selected.get(position);
      if (candidate.type() == column.type() && candidate.name().equals(column.name())) {
        return position;
      }
    }
    throw new BelfryException(
        SqlState.UNKNOWN_COLUMN,
        "the scan does not select a column \"%s\" of type %s"
            .formatted(column.name(), column.type()));
  }

  private BelfryException notOfType(int position, String wanted) {
    Column<?> column = columns[position].field.column();
    return new BelfryException(
        SqlState.TYPE_MISMATCH,
        "column \"%s\" is of type %s, not %s".formatted(column.name(), column.type(), wanted));
  }
}
