package dev.belfry.sql.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.sql.executor.live.RowChanges;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one subscription has for its receiver: at most one difference, into which later ones are
 * merged, and then perhaps an error. One thread at a time publishes; any may do the rest. Its
 * monitor is never held for more than a few stores.
 */
final class Outbox {

  /** The changes up to a commit. Its taker closes it once they are passed on. */
  record Delivery(RowChanges changes, long commitNumber, Reservation memory)
      implements AutoCloseable {

    @Override
    public void close() {
      memory.close();
    }
  }

  final String name;

  private final Session session;
  private final Consumer<Outbox> onReady;

  @GuardedBy("this")
  private @Nullable Delivery waiting;

  /** The first difference is sent even if it is empty, to say that the result is. */
  @GuardedBy("this")
  private boolean hasDelivered;

  @GuardedBy("this")
  private @Nullable BelfryException failure;

  @GuardedBy("this")
  private boolean closed;

  /** {@code onReady} is called without the monitor when there is a difference or an error. */
  Outbox(String name, Session session, Consumer<Outbox> onReady) {
    this.name = name;
    this.session = session;
    this.onReady = onReady;
  }

  /**
   * Fails if the budget has no room. What was waiting is then lost, so the subscription must end.
   */
  void publish(RowChanges changes, long commitNumber) {
    Delivery earlier;
    boolean isFirst;
    synchronized (this) {
      earlier = waiting; // taken out, so that the receiver never waits for a merge
      waiting = null;
      isFirst = !hasDelivered;
    }
    Delivery merged = earlier == null
        ? new Delivery(changes, commitNumber, session.reserve("the unsent rows of a live query"))
        : new Delivery(earlier.changes, commitNumber, earlier.memory);
    boolean isKept = false;
    try {
      if (earlier != null) {
        merged.changes.addAll(changes);
      }
      merged.memory.resize(merged.changes.heapBytes());
      isKept = (isFirst || !merged.changes.isEmpty()) && keep(merged);
    } finally {
      if (!isKept) {
        merged.close();
      }
    }
    if (isKept) {
      onReady.accept(this);
    }
  }

  /** The first reason counts. The difference that is waiting still comes before it. */
  void fail(BelfryException reason) {
    synchronized (this) {
      if (closed || failure != null) {
        return;
      }
      failure = reason;
    }
    onReady.accept(this);
  }

  synchronized @Nullable Delivery take() {
    Delivery taken = waiting;
    waiting = null;
    hasDelivered |= taken != null;
    return taken;
  }

  /** Why it has ended, once nothing comes before that. */
  synchronized @Nullable BelfryException ending() {
    return waiting == null ? failure : null;
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Drops what is waiting, and takes nothing more. */
  void close() {
    Delivery dropped;
    synchronized (this) {
      closed = true;
      dropped = take();
    }
    if (dropped != null) {
      dropped.close();
    }
  }

  private synchronized boolean keep(Delivery delivery) {
    if (closed || failure != null) {
      return false;
    }
    waiting = delivery;
    return true;
  }
}
