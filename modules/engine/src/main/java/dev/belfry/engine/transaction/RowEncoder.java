package dev.belfry.engine.transaction;

import static java.time.ZoneOffset.UTC;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.CustomValue;
import dev.belfry.api.Row;
import dev.belfry.api.RowAddress;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.scan.ScanControl;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.PlainRow;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns an application's row into a table's entry, with its defaults and its NULLs checked. */
final class RowEncoder {
  /** The stamp of a staged row, which is later than every commit. */
  static final long UNCOMMITTED = Long.MAX_VALUE;

  private static final int ROWS_PER_CHECK = 1 << 8;

  /** From here on a row's copies are reserved before they are made. */
  private static final int LARGE_ROW_BYTES = 64 << 10;

  /** The buffer, the staged row, and the log record or run that it is written to. */
  private static final int COPIES = 3;

  private final Workspace workspace;
  private final EntryBuffer buffer = new EntryBuffer();
  private @Nullable ZonedDateTime now;

  /** What {@link #convert} does to each row, and the position whose old value it does not copy. */
  private @Nullable BiConsumer<StoredRow, PlainRow> conversion;

  private int retyped = -1;

  /**
   * The last two distinct instances found to be equal, so that a run of rows compares them once.
   */
  private @Nullable Table knownSource;

  private @Nullable Table knownTarget;

  RowEncoder(Workspace workspace, ZonedDateTime now) {
    this(workspace);
    this.now = now;
  }

  RowEncoder(Workspace workspace) {
    this.workspace = workspace;
  }

  RowEncoder converting(int position, BiConsumer<StoredRow, PlainRow> change) {
    retyped = position;
    conversion = change;
    return this;
  }

  /** Whether it runs the caller's code, which may give another result each time. */
  boolean converts() {
    return conversion != null;
  }

  /** The entry of a new row, valid until the next call. */
  EntryBuffer fill(TableEntry table, Row row) {
    return fill(table, row, newRowId(table));
  }

  /** Makes the entry of a new row in the table's own columns, and leaves none of them set. */
  void fill(TableEntry table, PlainRow row, EntryBuffer out) {
    fill(table, row, newRowId(table), out);
  }

  /** Passes on a tree's rows under a later definition. */
  void convert(Tree rows, TableEntry before, TableEntry after, Consumer<EntryBuffer> sink) {
    ScanControl statement = workspace.caller.statement();
    EntryBuffer entry = new EntryBuffer(Store.MAX_KEY_BYTES);
    PlainRow row = new PlainRow(after.table());
    boolean keepsRowIds = before.layout().hasRowId() && after.layout().hasRowId();
    int[] sources = new int[after.table().allColumns().size()];
    Arrays.setAll(
        sources,
        position -> before
            .table()
            .numbered(after.table().number(position))
            .filter(source -> position != retyped)
            .map(before.table()::position)
            .orElse(-1));
    try (EntrySource old = new TreeSource(rows)) {
      for (long count = 0; old.next(); count++) {
        if (count % ROWS_PER_CHECK == 0) {
          statement.check();
        }
        row.read(before.layout(), old.bytes(), old.keyLength(), sources);
        if (conversion != null) {
          conversion.accept(new StoredRow(before.layout(), old.key(), old.value()), row);
        }
        fill(after, row, keepsRowIds ? before.layout().rowId(old.bytes()) : newRowId(after), entry);
        sink.accept(entry);
      }
    }
  }

  private void fill(TableEntry table, PlainRow row, long rowId, EntryBuffer out) {
    List<Column<?>> columns = table.table().allColumns();
    for (int position = 0; position < columns.size(); position++) {
      if (!row.hasValue(position)) {
        complete(table, row, position);
      }
    }
    table.layout().fill(row, rowId, out);
    row.clear();
  }

  private void complete(TableEntry table, PlainRow row, int position) {
    Column<?> column = table.table().allColumns().get(position);
    if (!row.isSet(position)) {
      row.set(position, defaultOf(table, column));
    }
    if (!row.hasValue(position) && !column.isNullable()) {
      throw nullRefused(table, column);
    }
  }

  private long newRowId(TableEntry table) {
    return table.layout().hasRowId() ? workspace.drawingFrom(table.rowIds()).next() : 0;
  }

  /** Leaves unset only the columns that have no default. */
  Row withDefaults(TableEntry table, Row given) {
    Row row = inColumnsOf(table.table(), given);
    List<Column<?>> columns = table.table().columns();
    Row.Builder completed = null;
    for (int position = 0; position < columns.size(); position++) {
      Object value = row.isSet(position) ? null : defaultOf(table, columns.get(position));
      if (value != null) {
        completed = (completed == null ? row.toBuilder() : completed).set(position, value);
      }
    }
    return completed == null ? row : completed.build();
  }

  StoredRow encode(TableEntry table, Row row) {
    return stored(table, fill(table, row));
  }

  /** A row that takes the place of {@code old}, and keeps its hidden row id if it has one. */
  StoredRow encodeInPlaceOf(StoredRow old, TableEntry table, Row row) {
    TableLayout layout = table.layout();
    return stored(table, fill(table, row, layout.hasRowId() ? layout.rowId(old.key()) : 0));
  }

  /** The key of the row that {@code row} names. */
  static byte[] keyOf(TableEntry table, Row row) {
    TableLayout layout = table.layout();
    if (row instanceof StoredRow stored
        && (stored.layout() == layout || (layout.hasRowId() && stored.layout().hasRowId()))) {
      return stored.key();
    }
    return keyOf(table, table.table().primaryKey().stream().map(row::get).toArray());
  }

  /** The key with these primary key values. */
  @SuppressWarnings({"ReferenceEquality", "NullAway"}) // the loop has refused every null
  static byte[] keyOf(TableEntry table, @Nullable Object[] values) {
    List<Column<?>> key = table.table().primaryKey();
    if (values.length == 1 && values[0] instanceof RowAddress address) {
      return StoredRow.keyAt(address);
    } else if (key.isEmpty()) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "table \"%s\" has no primary key, so only a scan can find its rows"
              .formatted(table.name()));
    }
    if (values.length != key.size()) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "the primary key of table \"%s\" has %d columns, but %d values were given"
              .formatted(table.name(), key.size(), values.length));
    }
    @Nullable Object[] fitted = values;
    for (int i = 0; i < fitted.length; i++) {
      Object value = values[i];
      if (value == null) {
        throw nullRefused(table, key.get(i));
      }
      Object fit = key.get(i).fit(value);
      if (fit != value) { // seldom, so the caller's array is copied only then
        fitted = fitted == values ? values.clone() : fitted;
        fitted[i] = fit;
      }
    }
    return table.layout().keyOf(fitted);
  }

  private EntryBuffer fill(TableEntry table, Row row, long rowId) {
    List<Column<?>> columns = table.table().allColumns();
    Row source = inColumnsOf(table.table(), row);
    @Nullable Object[] values = new Object[columns.size()];
    for (int position = 0; position < values.length; position++) {
      Column<?> column = columns.get(position);
      values[position] = source.isSet(position) ? source.get(position) : defaultOf(table, column);
      if (values[position] == null && !column.isNullable()) {
        throw nullRefused(table, column);
      }
    }
    long bytes = sizeOf(values);
    if (bytes >= LARGE_ROW_BYTES) {
      workspace.stage.reserve(COPIES * bytes);
    }
    EntryBuffer entry = bytes < LARGE_ROW_BYTES ? buffer : new EntryBuffer();
    table.layout().fill(values, rowId, entry);
    return entry;
  }

  /** About the size of those values that can be large. */
  private static long sizeOf(@Nullable Object[] values) {
    long bytes = 0;
    for (Object value : values) {
      if (value instanceof String text) {
        bytes += text.length();
      } else if (value instanceof byte[] array) {
        bytes += array.length;
      } else if (value instanceof CustomValue custom) {
        bytes += custom.toString().length();
      }
    }
    return bytes;
  }

  /** Matches columns by name if the row follows another definition, such as an older one. */
  @SuppressWarnings("ReferenceEquality") // only as a short cut
  private Row inColumnsOf(Table target, Row row) {
    Table source = row.table();
    if ((source == knownSource && target == knownTarget) || source.equals(target)) {
      knownSource = source;
      knownTarget = target;
      return row;
    }
    Row.Builder moved = target.row();
    for (int position = 0; position < source.allColumns().size(); position++) {
      if (row.isSet(position)) {
        moved.set(target.position(source.allColumns().get(position)), row.get(position));
      }
    }
    return moved.build();
  }

  private @Nullable Object defaultOf(TableEntry table, Column<?> column) {
    if (column.isSerial()) {
      return nextSerial(table, column);
    }
    if (!column.defaultsToNow()) {
      return column.defaultValue().orElse(null);
    }
    if (now == null) {
      now = ZonedDateTime.now(UTC);
    }
    return column.fit(
        switch (column.type()) {
          case DATE -> now.toLocalDate();
          case TIMESTAMP -> now.toLocalDateTime();
          default -> now.toInstant();
        });
  }

  private Object nextSerial(TableEntry table, Column<?> column) {
    long next = workspace.draws().nextOfHeld(table.sequenceOf(column));
    try {
      return column.fit(next);
    } catch (BelfryException outOfRange) {
      throw new BelfryException(
          SqlState.NUMBER_OUT_OF_RANGE,
          "the sequence of column \"%s\" of table \"%s\" has passed the largest %s"
              .formatted(column.name(), table.name(), column.type()),
          outOfRange);
    }
  }

  private static StoredRow stored(TableEntry table, EntryBuffer entry) {
    return new StoredRow(table.layout(), entry.key(), entry.value());
  }

  static BelfryException nullRefused(TableEntry table, Column<?> column) {
    return new BelfryException(
            SqlState.NOT_NULL_VIOLATION,
            "null value in column \"%s\" of relation \"%s\" violates not-null constraint"
                .formatted(column.name(), table.name()))
        .with(BelfryException.Field.SCHEMA, table.table().schema())
        .with(BelfryException.Field.TABLE, table.name())
        .with(BelfryException.Field.COLUMN, column.name());
  }
}
