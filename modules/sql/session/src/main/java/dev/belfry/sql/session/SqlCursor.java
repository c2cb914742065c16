package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.executor.ResultRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Movement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place among a query's rows: before the first (0), on one, or after the last. */
final class SqlCursor {
  private final String name;
  private final CursorRows rows;
  private long position;

  /** The stored rows that the row at the position was made of. */
  private List<Row> current = List.of();

  private boolean failed;
  private boolean closed;

  SqlCursor(String name, CursorRows rows) {
    this.name = name;
    this.rows = rows;
    this.position = rows.position();
  }

  List<ResultColumn> columns() {
    return rows.columns();
  }

  /** The rows of a FETCH. The cursor moves as they are read. */
  ResultRows fetch(Movement movement) {
    checkUsable();
    return new Steps(movement);
  }

  /** Returns how many rows a FETCH would have given. */
  long move(Movement movement) {
    checkUsable();
    if (movement.count() == 0 && movement.kind() != Movement.Kind.ABSOLUTE) {
      return isOnRow() ? 1 : 0;
    }
    Steps steps = new Steps(movement);
    long count = 0;
    while (steps.next() != null) {
      count++;
    }
    return count;
  }

  /** Reads the rest of the query, so that the cursor can outlive its transaction. */
  void hold() {
    rows.readAll();
    rows.suspend();
  }

  /** The row of a table that WHERE CURRENT OF changes. */
  Row currentRow(Table table, ReadTransaction transaction) {
    checkUsable();
    if (!isOnRow()) {
      throw SqlError.BAD_CURSOR_STATE.because("cursor " + quote(name) + " is not on a row");
    }
    List<Row> found =
        current.stream().filter(row -> isOf(table, row, transaction)).toList();
    if (found.size() != 1) {
      throw SqlError.BAD_CURSOR_STATE.because(
          "cursor %s is not on one row of table %s".formatted(quote(name), quote(table.name())));
    }
    return found.get(0);
  }

  private static boolean isOf(Table table, Row row, ReadTransaction transaction) {
    if (row.table().equals(table)) {
      return true;
    }
    return Partitioning.treeOf(transaction, transaction.oidOf(table)).stream()
        .skip(1)
        .anyMatch(oid -> transaction.findTable(oid).equals(Optional.of(row.table())));
  }

  boolean hasFailed() {
    return failed;
  }

  void suspend() {
    rows.suspend();
  }

  void close() {
    closed = true;
    rows.close();
  }

  private boolean isOnRow() {
    return position > 0 && position <= rows.known();
  }

  /** Goes as near to a row as there are rows, and returns that row if it exists. */
  private @Nullable Object @Nullable [] goTo(long target) {
    @Nullable Object @Nullable [] row = target > 0 ? rows.get(target) : null;
    position = target <= 0 ? 0 : row == null ? rows.known() + 1 : target;
    current = row == null ? List.of() : storedRowsOf(row);
    return row;
  }

  private List<Row> storedRowsOf(@Nullable Object[] row) {
    List<Row> stored = new ArrayList<>(0);
    for (int i = columns().size(); i < row.length; i++) {
      stored.add((Row) requireNonNull(row[i]));
    }
    return stored;
  }

  private void checkUsable() {
    if (closed) {
      throw SqlError.UNKNOWN_PORTAL.because("cursor " + quote(name) + " has been closed");
    }
    if (failed) {
      throw SqlError.WRONG_STATE.because("cursor " + quote(name) + " has failed; close it");
    }
  }

  private void checkScrolls() {
    if (!rows.scrolls()) {
      throw SqlError.WRONG_STATE.because(
          "cursor " + quote(name) + " can only move forward; declare it with SCROLL");
    }
  }

  private final class Steps implements ResultRows {
    private final Movement movement;
    private long remaining;

    Steps(Movement movement) {
      this.movement = movement;
      remaining =
          movement.kind() == Movement.Kind.SERIES ? Math.max(1, Math.abs(movement.count())) : 1;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      if (remaining == 0) {
        return null;
      }
      checkUsable();
      failed = true;
      @Nullable Object @Nullable [] row = goTo(target());
      failed = false;
      remaining = row == null ? 0 : remaining - 1;
      return row;
    }

    @Override
    public void suspend() {
      rows.suspend();
    }

    private long target() {
      long count = movement.count();
      if (count < 0) {
        checkScrolls();
      }
      long target = switch (movement.kind()) {
        case SERIES -> position + Long.signum(count);
        case RELATIVE -> LongMath.saturatedAdd(position, count);
        case ABSOLUTE -> count >= 0 ? count : rows.readAll() + 1 + count;
      };
      boolean staysOffTheRows = count == 0 && target == position && !isOnRow();
      if (target <= position && !staysOffTheRows) {
        checkScrolls();
      }
      return target;
    }
  }
}
