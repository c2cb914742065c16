package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.RowHandleType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Scrolling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cursor's rows by their numbers from 1. Each is computed once, when it is first needed, and is
 * kept if the cursor may come back to it.
 */
final class CursorRows {
  /** A cursor that has not asked to scroll may be an export, which must not fill the disk. */
  private static final long MAX_UNASKED_BYTES = 64 << 20;

  private final OpenRun run;
  private final Frame store;
  private Scrolling scrolling;
  private @Nullable Kept kept;

  /** How many rows come before those that are kept. */
  private long forgotten;

  /** {@code store} holds what is kept, and is closed with this. */
  CursorRows(OpenRun run, Scrolling scrolling, Frame store) {
    this.run = run;
    this.scrolling = scrolling;
    this.store = store;
  }

  List<ResultColumn> columns() {
    run.resume();
    return run.columns();
  }

  boolean scrolls() {
    return scrolling != Scrolling.NEVER;
  }

  /** How many rows have been computed. */
  long known() {
    return run.rowsRead();
  }

  /** Where the query's earlier reader has left off. */
  long position() {
    return known() + (run.isExhausted() ? 1 : 0);
  }

  /** A row, which lasts until the next call; null if there are fewer. */
  @Nullable
  Object @Nullable [] get(long number) {
    run.resume();
    store.checkStatement();
    if (number <= known()) {
      return requireNonNull(kept).reader.get(number - forgotten - 1);
    }
    @Nullable Object @Nullable [] row;
    do {
      if (scrolling == Scrolling.WHILE_CHEAP && kept != null && kept.bytes > MAX_UNASKED_BYTES) {
        kept.buffer.clear();
        kept = null;
        scrolling = Scrolling.NEVER;
      }
      row = readNext(scrolls());
    } while (row != null && known() < number);
    return row;
  }

  /** Computes and keeps the remaining rows, and returns the number of all. */
  long readAll() {
    while (readNext(true) != null) {
      store.checkStatement();
    }
    return known();
  }

  void suspend() {
    run.suspend();
  }

  void close() {
    try (store) {
      kept = null;
      run.close();
    }
  }

  private @Nullable Object @Nullable [] readNext(boolean keep) {
    @Nullable Object @Nullable [] row = run.next();
    if (row == null) {
      run.keepOnlyColumns();
    } else if (keep) {
      if (kept == null) {
        kept = new Kept(typesOf(row), store);
        forgotten = known() - 1;
      }
      kept.add(row);
    }
    return row;
  }

  /** Stored rows may follow the columns. */
  private List<SqlType> typesOf(@Nullable Object[] row) {
    List<SqlType> types = new ArrayList<>(Lists.transform(columns(), ResultColumn::type));
    types.addAll(Collections.nCopies(row.length - types.size(), RowHandleType.ROW_HANDLE));
    return types;
  }

  private static final class Kept {
    final List<SqlType> types;
    final RowBuffer buffer;
    final RowBuffer.Reader reader;
    long bytes;

    Kept(List<SqlType> types, Frame store) {
      this.types = types;
      buffer = new RowBuffer("the rows of a cursor", types, store);
      reader = buffer.reader(store);
    }

    void add(@Nullable Object[] row) {
      bytes += WorkMemory.sizeOf(row, types);
      buffer.add(row.clone());
    }
  }
}
