package dev.belfry.spi.registry;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A listening session's place in the queue. Only a {@link Roster} changes it. A registry may read
 * it only during the engine's call, which holds the publish lock.
 */
@ProviderType
public abstract class Subscriber {
  private static final AtomicIntegerFieldUpdater<Subscriber> OWED_SIGNALS =
      AtomicIntegerFieldUpdater.newUpdater(Subscriber.class, "owedSignals");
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
  Subscriber previous;

  @Nullable
  Subscriber next;

  @Nullable
  Subscriber nextToSignal;

  /** Not zero while it is in some thread's chain of signals. */
  private volatile int owedSignals;

  /** A subscriber that holds no position. */
  protected Subscriber(long databaseId) {
    this.databaseId = databaseId;
  }

  /**
   * Wakes the listener. It is called outside the publish lock, and must not block or throw.
   *
   * @param hasEntries whether an entry is known to wait for it. If not, it must read soon even if
   *     its application asks for nothing, so that it stops holding the tail.
   */
  protected abstract void signal(boolean hasEntries);

  /** The database that it listens in. */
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
   * For the engine: signals the chain that {@link Roster#takeSignals} returned. A subscriber that
   * is woken again before its turn stays in this chain, and this one signal serves both.
   */
  public static void signalAll(@Nullable Subscriber chain) {
    while (chain != null) {
      Subscriber subscriber = chain;
      chain = subscriber.nextToSignal;
      subscriber.nextToSignal = null;
      subscriber.signal(OWED_SIGNALS.getAndSet(subscriber, 0) == SIGNAL_ENTRIES);
    }
  }
}
