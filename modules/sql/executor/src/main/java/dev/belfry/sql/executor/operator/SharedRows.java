package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Divides among workers the rows of a stream that no scan has divided, where each of them is the
 * start of much work. The stream itself is read only by the caller, some thousand rows at a time.
 */
public final class SharedRows {
  /** Waking a worker takes longer than the work on fewer. */
  private static final int MIN_ROWS = 128;

  private static final long MAX_BYTES = 4 << 20;

  /** So many pieces let the workers end at about the same time. */
  private static final int PIECES = 8;

  private final RowStream source;
  private final List<SqlType> types;
  private final Frame frame;
  private final WorkMemory memory;
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  /** The first row that no worker has taken. */
  private final AtomicInteger untaken = new AtomicInteger();

  public SharedRows(RowStream source, List<SqlType> types, Frame frame) {
    this.source = source;
    this.types = types;
    this.frame = frame;
    this.memory =
        new WorkMemory("the rows of a join", frame, Math.min(MAX_BYTES, frame.workMemory()));
  }

  /**
   * The most rows that a reader should take before it works on them, or it leaves none for others.
   */
  public int pieceRows() {
    return rows.size() < MIN_ROWS ? Integer.MAX_VALUE : rows.size() / PIECES;
  }

  /** Gives the reader all the rows, in one part or more. */
  public void read(BiConsumer<RowStream, Frame> reader) {
    for (boolean hasMore = true; hasMore; ) {
      hasMore = gather();
      if (rows.size() < MIN_ROWS) {
        Iterator<RowStream> parts =
            List.of(RowStream.of(RowSource.of(rows), types, frame), source).iterator();
        reader.accept(RowStream.inTurn(() -> parts.hasNext() ? parts.next() : null), frame);
        return;
      }
      untaken.set(0);
      frame.view().share(() -> work(reader));
    }
  }

  /** False at the end of the stream. */
  private boolean gather() {
    rows.clear();
    memory.resize(0);
    for (Batch batch = source.next(Batch.MAX_ROWS);
        batch != null;
        batch = source.next(Batch.MAX_ROWS)) {
      long bytes = 0;
      for (int row = 0; row < batch.size(); row++) {
        rows.add(batch.copyOf(row));
        bytes += WorkMemory.sizeOf(Expressions.last(rows), types);
      }
      if (!memory.tryTake(bytes)) {
        return true;
      }
    }
    return false;
  }

  private void work(BiConsumer<RowStream, Frame> reader) {
    int piece = pieceRows();
    try (Frame worker = frame.forWorker()) {
      reader.accept(
          RowStream.inTurn(() -> {
            int from = untaken.getAndAdd(piece);
            return from >= rows.size()
                ? null
                : RowStream.of(
                    RowSource.of(rows.subList(from, Math.min(rows.size(), from + piece))),
                    types,
                    worker);
          }),
          worker);
    } finally {
      untaken.set(rows.size()); // so that a failure stops the others
    }
  }
}
