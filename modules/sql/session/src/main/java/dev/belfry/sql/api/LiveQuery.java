package dev.belfry.sql.api;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import dev.belfry.sql.session.LiveFeed;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A query whose result is reported as it changes. The first {@link Difference} inserts the current
 * rows. While one waits to be taken, later ones are merged into it. Thread-safe, and it lasts until
 * it or its {@link Sql} is closed.
 *
 * <p>It never ends silently. If a table is dropped or altered, a right is lost or the query fails,
 * each way of receiving gives that {@link BelfryException}.
 */
public final class LiveQuery implements AutoCloseable {

  private final LiveFeed feed;
  private final AtomicBoolean subscribed = new AtomicBoolean();

  LiveQuery(LiveFeed feed) {
    this.feed = feed;
  }

  /** The names of the columns. */
  public List<String> columns() {
    return feed.columns();
  }

  /**
   * Waits for the next difference; nothing if the time runs out. An interrupt ends the wait with
   * {@link SqlState#CANCELLED}, and loses nothing.
   */
  public Optional<Difference> poll(Duration timeout) {
    if (subscribed.get()) {
      throw inUse();
    }
    return Optional.ofNullable(feed.poll(timeout)).map(change -> new Difference(columns(), change));
  }

  /**
   * Passes each difference to {@code callback}, one at a time and in order, on {@code executor}.
   * The query and the subscription end together, as they do if the callback throws. From now on any
   * other way of receiving fails with {@link SqlState#IN_USE}.
   */
  public Subscription subscribe(Executor executor, Consumer<? super Difference> callback) {
    LiveCallback subscription = new LiveCallback(
        feed, requireNonNull(executor, "executor"), requireNonNull(callback, "callback"));
    if (subscribed.getAndSet(true)) {
      throw inUse();
    }
    feed.onReady(subscription::wake);
    return subscription;
  }

  /** Ends it. May be called again. */
  @Override
  public void close() {
    feed.close();
  }

  private static BelfryException inUse() {
    return new BelfryException(SqlState.IN_USE, "the live query has a subscription");
  }
}
