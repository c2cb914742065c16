package dev.belfry.notify;

import static dev.belfry.spi.queue.ByteQueue.pageStart;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.notify.Dispatcher.Extent;
import dev.belfry.spi.queue.ByteQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Promises room in the queue to commits as they prepare, and deals with there being none. */
final class QueueSpace {
  private static final Logger LOG = LoggerFactory.getLogger(QueueSpace.class);
  private static final long WARNING_INTERVAL_NANOS = SECONDS.toNanos(5);

  private final Dispatcher dispatcher;
  private final boolean dropsListeners;
  private final LongSupplier nanoClock;

  /** Where the head will be once every prepared commit is published. */
  private final AtomicLong promised = new AtomicLong();

  private final AtomicLong nextWarningNanos;

  QueueSpace(Dispatcher dispatcher, boolean dropsListeners, LongSupplier nanoClock) {
    this.dispatcher = dispatcher;
    this.dropsListeners = dropsListeners;
    this.nanoClock = nanoClock;
    this.nextWarningNanos = new AtomicLong(nanoClock.getAsLong());
  }

  long promised() {
    return promised.get();
  }

  /** Promises {@code length} bytes, or fails and promises nothing (H12). Hold a queue lease. */
  void promise(NotifySession sender, String channel, int length) {
    ByteQueue queue;
    long capacity;
    long end;
    long used;
    while (true) {
      queue = dispatcher.queue();
      capacity = queue.capacity();
      end = promised.get() + length;
      used = end - dispatcher.tailPageStart();
      if (used > capacity) {
        makeRoom(sender, channel, length);
      } else if (promised.compareAndSet(end - length, end)) {
        break;
      }
    }
    try {
      allocate(queue, end);
      if (used >= capacity / 2) {
        warnIfHalfFull(sender);
      }
    } catch (RuntimeException | Error e) {
      takeBack(length);
      throw e;
    }
  }

  void takeBack(int length) {
    promised.addAndGet(-length);
  }

  private void allocate(ByteQueue queue, long end) {
    try {
      queue.allocate(end);
    } catch (BelfryException e) {
      // The lazy tail may be all that keeps the pages that could not be spilled (H10).
      long tailBefore = dispatcher.tailPageStart();
      if (pageStart(dispatcher.refreshTail().tail()) == tailBefore) {
        throw e;
      }
      queue.allocate(end);
    }
  }

  /** Takes one step towards making a commit fit, or refuses it (N25). */
  private void makeRoom(NotifySession sender, String channel, int length) {
    Extent extent = dispatcher.refreshTail();
    long end = promised.get() + length;
    if (end - pageStart(extent.tail()) <= extent.capacity()) {
      return;
    }
    Inbox slowest = extent.slowest();
    if (slowest == null || end - pageStart(dispatcher.head()) > extent.capacity()) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          ("cannot publish on \"%s\": this commit's %s, with any others under way, do not fit in the"
                  + " queue's %s. Nothing was committed. Send less at once, or enlarge the queue.")
              .formatted(channel, describe(length), describe(extent.capacity())));
    }
    blame(slowest, extent, sender, channel);
  }

  /**
   * Events that wait in files take no room in the queue, so they get an allowance of the same size.
   * A commit's own file does not count, since only the disk limits it.
   */
  void limitEventFiles(NotifySession sender, String channel) {
    while (true) {
      Extent extent = dispatcher.refreshTail();
      if (extent.slowest() == null || dispatcher.eventFiles.backlogBytes() <= extent.capacity()) {
        return;
      }
      blame(extent.slowest(), extent, sender, channel);
    }
  }

  private void blame(Inbox slowest, Extent extent, NotifySession sender, String channel) {
    // It is to blame only if what holds it back is an entry meant for it.
    slowest.skimPromptly();
    Extent after = dispatcher.refreshTail();
    if (after.slowest() != slowest || after.tail() != extent.tail()) {
      return;
    }
    if (!dropsListeners && !sender.isRemote()) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          ("cannot publish on \"%s\": the queue is at its %s limit because session %d has stopped"
                  + " reading. Nothing was committed. Poll or close that listener, then retry.")
              .formatted(channel, describe(extent.capacity()), slowest.session.id));
    }
    drop(slowest, after);
  }

  private void drop(Inbox slowest, Extent extent) {
    String message = ("the listener of session %d was dropped because it filled the queue's %s. It"
            + " missed its share of the last %d bytes of notifications, and gets no more. Listen in"
            + " a new session, and reload whatever they would have changed.")
        .formatted(slowest.session.id, describe(extent.capacity()), extent.head() - extent.tail());
    if (dispatcher.drop(
        slowest, extent.tail(), new BelfryException(SqlState.LIMIT_EXCEEDED, message))) {
      LOG.warn(message);
    }
  }

  private void warnIfHalfFull(NotifySession sender) {
    long now = nanoClock.getAsLong();
    long due = nextWarningNanos.get();
    if (now - due < 0) {
      return;
    }
    Extent extent = dispatcher.refreshTail();
    Inbox slowest = extent.slowest();
    if (slowest != null
        && extent.usage() >= 0.5
        && nextWarningNanos.compareAndSet(due, now + WARNING_INTERVAL_NANOS)) {
      String message = ("the notification queue is %d%% full, and session %d is furthest behind."
              + " Poll that listener, end its transaction or close it.")
          .formatted((int) (extent.usage() * 100), slowest.session.id);
      sender.warn(message);
      LOG.warn(message);
    }
  }

  /** A size in the largest unit that gives it exactly. */
  static String describe(long bytes) {
    String[] units = {"bytes", "KiB", "MiB", "GiB"};
    int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, units.length - 1);
    return (bytes >> (10 * unit)) + " " + units[unit];
  }
}
