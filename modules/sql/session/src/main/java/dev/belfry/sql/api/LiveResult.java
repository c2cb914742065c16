package dev.belfry.sql.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.sql.session.LiveFeed;
import dev.belfry.sql.session.LiveRows;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a query, which keeps itself current. It needs no thread of the application's.
 * Thread-safe, and it lasts until it or its {@link Sql} is closed. Once the query has ended with an
 * error, {@link #rows} and {@link #awaitChange} fail with that, so stale rows are never shown.
 */
public final class LiveResult implements AutoCloseable {

  private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

  private final LiveFeed feed;

  @GuardedBy("this")
  private final LiveRows held;

  /** Null until they are asked for. */
  @GuardedBy("this")
  private @Nullable List<LiveRow> listed;

  /** Waits for the first rows. */
  LiveResult(LiveFeed feed) {
    this.feed = feed;
    this.held = new LiveRows(feed.order());
    try {
      held.apply(requireNonNull(feed.poll(FOR_EVER)));
    } catch (RuntimeException e) {
      feed.close();
      throw e;
    }
    feed.onReady(this::signal);
  }

  /** The names of the columns. */
  public List<String> columns() {
    return feed.columns();
  }

  /**
   * The rows as of one recent commit, without waiting. The list never changes, and is the same
   * instance until the result does. It follows ORDER BY as far as its keys are columns of the
   * result, of types that {@link dev.belfry.api.Type} has.
   */
  public synchronized List<LiveRow> rows() {
    LiveFeed.Change change = feed.poll(Duration.ZERO);
    if (change != null) {
      held.apply(change);
      listed = null;
    }
    if (listed == null) {
      listed = held.sorted().map(row -> new LiveRow(feed.columns(), row)).toList();
    }
    return listed;
  }

  /**
   * Waits until {@link #rows} is no longer the list that it gave before, or the time runs out, and
   * returns it. An interrupt ends the wait with {@link SqlState#CANCELLED}.
   */
  @SuppressWarnings("ReferenceEquality") // that is how a change shows
  public synchronized List<LiveRow> awaitChange(List<LiveRow> seen, Duration timeout) {
    long start = System.nanoTime();
    long total = NANOSECONDS.convert(timeout);
    try {
      List<LiveRow> current = rows();
      for (long left = total;
          current == seen && left > 0;
          left = total - (System.nanoTime() - start)) {
        NANOSECONDS.timedWait(this, left);
        current = rows();
      }
      return current;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException(SqlState.CANCELLED, "interrupted while waiting for a change", e);
    }
  }

  /** Ends it. May be called again. */
  @Override
  public void close() {
    feed.close();
  }

  private synchronized void signal() {
    notifyAll();
  }
}
