package dev.belfry.notify.roster;

import dev.belfry.spi.registry.Subscriber;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A listening session's place in the queue. Only {@link Positions} changes it, and it is read under
 * the publish lock.
 */
public abstract class ListenerPosition implements Subscriber {
  private static final AtomicIntegerFieldUpdater<ListenerPosition> OWED_SIGNALS =
      AtomicIntegerFieldUpdater.newUpdater(ListenerPosition.class, "owedSignals");
  static final int SIGNAL_ENTRIES = 1;
  static final int SIGNAL_CHECK = 2;

  private final long databaseId;

  boolean positioned;
  boolean wakeupPending;
  long pos;
  long donePos;

  /** The head when its latest read began. While {@code donePos} is before it, the read goes on. */
  long claimEnd;

  /** The end of the last commit that may hold an entry for it. */
  long dueEnd;

  @Nullable
  ListenerPosition previous;

  @Nullable
  ListenerPosition next;

  @Nullable
  ListenerPosition nextToSignal;

  /** Not zero while it is in some thread's chain of signals. */
  private volatile int owedSignals;

  /** A subscriber that holds no position. */
  protected ListenerPosition(long databaseId) {
    this.databaseId = databaseId;
  }

  /**
   * Wakes the listener. It is called outside the publish lock, and must not block or throw.
   *
   * @param hasEntries whether an entry is known to wait for it. If not, it must read soon even if
   *     its application asks for nothing, so that it stops holding the tail.
   */
  protected abstract void signal(boolean hasEntries);

  @Override
  public final long databaseId() {
    return databaseId;
  }

  /** Whether it holds a position. If not, it is implicitly at the head, or listens to nothing. */
  public final boolean isPositioned() {
    return positioned;
  }

  /** Whether it has been woken and has not begun to read since. */
  public final boolean isWakeupPending() {
    return wakeupPending;
  }

  /** Where its next read starts, if it holds a position. */
  public final long pos() {
    return pos;
  }

  /** How far it has finished reading, if it holds a position. */
  public final long donePos() {
    return donePos;
  }

  /** Whether no entry from {@link #donePos} on can be meant for it. */
  public final boolean isCaughtUp() {
    return donePos >= dueEnd;
  }

  /** Notes a signal to be sent, and says whether it must be put in a chain for that. */
  final boolean owe(int signal) {
    int owed;
    do {
      owed = owedSignals;
    } while (!OWED_SIGNALS.compareAndSet(this, owed, owed | signal));
    return owed == 0;
  }

  /**
   * Signals the chain that {@link Positions#takeSignals} returned. A subscriber that is woken again
   * before its turn stays in this chain, and this one signal serves both.
   */
  public static void signalAll(@Nullable ListenerPosition chain) {
    while (chain != null) {
      ListenerPosition subscriber = chain;
      chain = subscriber.nextToSignal;
      subscriber.nextToSignal = null;
      subscriber.signal(OWED_SIGNALS.getAndSet(subscriber, 0) == SIGNAL_ENTRIES);
    }
  }
}
