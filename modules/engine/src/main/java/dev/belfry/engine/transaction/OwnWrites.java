package dev.belfry.engine.transaction;

import com.google.common.primitives.Longs;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.storage.stage.Change;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells which rows a transaction has written since a view was taken. Its stamp shows that a row is
 * the transaction's own, and the view shows whether it was so already. That leaves a row which was
 * written both before and after, so such a rewrite is staged too, and spills and rolls back with
 * the rest.
 */
final class OwnWrites {
  private final Stage stage;
  private final AtomicInteger watches = new AtomicInteger();
  private long lastWatch;

  OwnWrites(Stage stage) {
    this.stage = stage;
  }

  Watch watch(View view) {
    watches.incrementAndGet();
    return new Watch(view, ++lastWatch);
  }

  /** Notes that a row is about to be replaced or deleted. */
  void noteReplaced(TableEntry table, StoredRow old) {
    if (isOwn(old) && watches.get() > 0) {
      stage.add(rewritesOf(table), new Change(old.key(), Longs.toByteArray(lastWatch)));
    }
  }

  private static boolean isOwn(StoredRow row) {
    return TableLayout.commitNumber(row.value()) == RowEncoder.UNCOMMITTED;
  }

  /** The rewrite of a small table stages its rows too, but without the transaction's stamp. */
  private static boolean givesOwnRow(Change change) {
    byte[] value = change.value();
    return value != null && TableLayout.commitNumber(value) == RowEncoder.UNCOMMITTED;
  }

  private static StagedTree rewritesOf(TableEntry table) {
    return StagedTree.of(StagedTree.Kind.REWRITES, table.treeId());
  }

  /** One view's interest in the writes that follow it. Any thread may close it. */
  final class Watch implements AutoCloseable {
    private final View view;
    private final long number;

    private Watch(View view, long number) {
      this.view = view;
      this.number = number;
    }

    boolean hasWritten(TableEntry table, StoredRow newest) {
      if (!isOwn(newest)) { // it may be the last state of a row that the transaction has deleted
        Change staged = stage
            .pending()
            .changesTo(StagedTree.rows(table))
            .find(newest.key(), RowEncoder.UNCOMMITTED);
        return staged != null && (staged.value() == null || givesOwnRow(staged));
      }
      Change earlier =
          view.pending.changesTo(StagedTree.rows(table)).find(newest.key(), RowEncoder.UNCOMMITTED);
      if (earlier == null || !givesOwnRow(earlier)) {
        return true;
      }
      byte[] rewrittenAfter = stage.get(rewritesOf(table), newest.key());
      return rewrittenAfter != null && Longs.fromByteArray(rewrittenAfter) >= number;
    }

    @Override
    public void close() {
      watches.decrementAndGet();
    }
  }
}
