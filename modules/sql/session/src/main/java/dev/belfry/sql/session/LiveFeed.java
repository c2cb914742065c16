package dev.belfry.sql.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A live query for Java code, which takes its differences one at a time. Thread-safe. */
public final class LiveFeed implements AutoCloseable {

  /** A row that is there several times is listed as often. */
  public record Change(List<TypedRow> deleted, List<TypedRow> inserted, long commitNumber) {}

  private final Subscriptions subscriptions;
  private final LiveStatement statement;
  private final Outbox outbox;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private volatile Runnable onReady = () -> {};

  LiveFeed(
      SessionContext context,
      Query query,
      @Nullable Object[] values,
      StatementRunner.ParameterReader reader) {
    subscriptions = context.subscriptions();
    subscriptions.checkRoomFor(1);
    outbox = new Outbox("", context.session(), ready -> signal());
    statement = new LiveStatement(context, query, values, reader, false, outbox);
  }

  void start() {
    subscriptions.start(statement);
  }

  public List<String> columns() {
    return Collections.unmodifiableList(statement.columns);
  }

  /** That of the query's ORDER BY, as far as the rows show it. */
  public Comparator<TypedRow> order() {
    return statement.order;
  }

  /**
   * Waits for the next difference; null if the time runs out. Once the subscription has ended it
   * fails with the reason, which after {@link #close} is {@link SqlState#CLOSED}.
   */
  public @Nullable Change poll(Duration timeout) {
    try (Outbox.Delivery delivery = await(NANOSECONDS.convert(timeout))) {
      return delivery == null
          ? null
          : new Change(
              new RepeatedRows(delivery.changes().lost()),
              new RepeatedRows(delivery.changes().gained()),
              delivery.commitNumber());
    }
  }

  /**
   * Has a callback run, now and on one of Belfry's threads, whenever {@link #poll} may not wait.
   */
  public void onReady(Runnable callback) {
    onReady = callback;
    callback.run();
  }

  public boolean isClosed() {
    return outbox.isClosed();
  }

  @Override
  public void close() {
    outbox.close();
    signal();
  }

  private Outbox.@Nullable Delivery await(long timeoutNanos) {
    lock.lock();
    try {
      for (long left = timeoutNanos; ; left = changed.awaitNanos(left)) {
        Outbox.Delivery delivery = outbox.take();
        BelfryException ending = outbox.ending();
        if (delivery == null && outbox.isClosed()) {
          throw new BelfryException(SqlState.CLOSED, "the live query has been closed");
        } else if (delivery == null && ending != null) {
          throw new BelfryException(ending.code(), ending.getMessage(), ending);
        } else if (delivery != null || left <= 0) {
          return delivery;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException(
          SqlState.CANCELLED, "interrupted while waiting for a live query", e);
    } finally {
      lock.unlock();
    }
  }

  private void signal() {
    if (outbox.isClosed() || outbox.hasFailed()) {
      subscriptions.stop(outbox);
    }
    lock.lock();
    try {
      changed.signalAll();
    } finally {
      lock.unlock();
    }
    onReady.run();
  }
}
