package dev.belfry.api;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The rows as of one moment: those committed, with the transaction's writes so far. Later writes do
 * not show. Thread-safe, so a scan's workers may read it too.
 *
 * <p>It ends as a cursor does: when it is closed, with its transaction, or by a rollback to an
 * earlier savepoint. That closes its cursors, and calls then fail with
 * {@link SqlState#WRONG_STATE}.
 */
@ProviderType
public interface ReadView extends AutoCloseable {
  /** The row with these primary key values, if there is one. */
  Optional<Row> get(Table table, Object... key);

  /** Starts a scan. */
  Cursor scan(Scan scan);

  /** As {@link ReadTransaction#estimate}. */
  long estimate(Scan scan);

  /** As {@link ReadTransaction#group}. */
  List<Group> group(
      Scan scan, List<? extends Column<?>> by, List<? extends Aggregate<?>> aggregates);

  /**
   * Divides a scan's rows, in no order, among as many workers as its size is worth, or as
   * {@link Scan#parallel} or the session says. Calls {@code reader} once for each, on that worker's
   * thread, with a cursor that reads its leaves in place. The caller is one of the workers.
   *
   * <p>A reader may use this view, and may stop early. The first failure stops the others at their
   * next leaf, and is thrown once all have ended.
   *
   * @return what each call returned; there is at least one
   */
  <R> List<R> scanInParts(Scan scan, Function<Cursor, R> reader);

  /**
   * Runs a task once for each worker that a large scan would have, for work that the task divides
   * itself. A run that no worker is free for falls to the caller. The task may use this view. The
   * first failure is thrown once all runs have ended.
   */
  void share(Runnable task);

  /**
   * Whether the transaction itself has written a row since this view was taken, if only with equal
   * values. Only for the transaction's thread.
   *
   * @param newest the row's newest state, as locking it gives that, or its last if it is gone
   */
  boolean isChangedSince(Row newest);

  /** All of a row that was read or locked, for work that keeps it outside the heap. */
  byte[] save(Row row);

  /** A row that was saved, which can be locked and changed like the original. */
  Row restore(Table table, byte[] saved);

  /** Ends the view. May be called again. */
  @Override
  void close();
}
