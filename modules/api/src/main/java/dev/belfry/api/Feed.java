package dev.belfry.api;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A table's rows as of one commit, and then every later change to them. Changes come in whole
 * commits, so a copy that applies each list at once is always some committed state of the table.
 *
 * <p>They wait in the notification queue, under the rules of a {@link Listener}: they are received
 * in one way at a time, and there is never a silent gap. One thread at a time may poll, and any may
 * close. Once its channel has been dropped, receiving fails with {@link SqlState#UNKNOWN_OBJECT}.
 */
@ProviderType
public interface Feed extends AutoCloseable {
  /** The table's definition as of the snapshot. */
  Table table();

  /**
   * The one scan of the snapshot, in primary key order. It holds old pages until it is exhausted or
   * closed, or the feed is closed.
   */
  Cursor snapshot();

  /** What {@link RowChange#key} is for a row of the snapshot. */
  List<Object> keyOf(Row row);

  /**
   * Waits for commits and returns the changes of one or more of them, in order. The list is empty
   * if the time runs out. An interrupt is treated as in {@link Listener#poll(Duration)}.
   */
  List<RowChange> poll(Duration timeout);

  /** Passes each commit's changes to {@code callback}, as {@link Listener#subscribe} would. */
  Subscription subscribe(Executor executor, Consumer<? super List<RowChange>> callback);

  /** Ends the snapshot and the subscription. Does nothing the second time. */
  @Override
  void close();
}
