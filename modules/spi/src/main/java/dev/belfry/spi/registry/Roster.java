package dev.belfry.spi.registry;

import static dev.belfry.spi.queue.ByteQueue.pageOf;

import org.jspecify.annotations.Nullable;

/**
 * The head, the tail and the subscribers that hold a position between them. A registry makes the
 * moves up to {@link #release}; the rest are the engine's. No move allocates or fails. The caller
 * holds the publish lock. Not thread-safe: use it only during the engine's call, which holds the
 * publish lock.
 */
public final class Roster {
  /** How far a listener may lag unwoken. Fewer pages mean more wake-ups; more, a longer queue. */
  public static final int LAG_PAGES = 4;

  private long head;
  private long commitStart;
  private long tail;

  /** Who was last found to hold the tail's page, unless it has given up its position since. */
  private @Nullable Subscriber slowest;

  // Readers move to the end of the list, which keeps it roughly in the order of donePos.
  private @Nullable Subscriber first;
  private @Nullable Subscriber last;
  private @Nullable Subscriber toSignal;

  private long wakeups;
  private long advancements;
  private long visits;

  /** An empty roster at offset 0. */
  public Roster() {}

  /** The first subscriber that holds a position. */
  public @Nullable Subscriber first() {
    return visit(first);
  }

  /** The next subscriber that holds a position. */
  public @Nullable Subscriber after(Subscriber subscriber) {
    return visit(subscriber.next);
  }

  /** Wakes a subscriber for which the latest commit has an entry (N16, N19). */
  public void wake(Subscriber subscriber) {
    concern(subscriber);
    wakeOnce(subscriber, Subscriber.SIGNAL_ENTRIES);
  }

  /** Wakes a subscriber for which the latest commit may have an entry (N20). */
  public void wakeToCheck(Subscriber subscriber) {
    concern(subscriber);
    wakeOnce(subscriber, Subscriber.SIGNAL_CHECK);
  }

  /** Wakes a subscriber if its {@code donePos} is {@link #LAG_PAGES} or more behind (N18). */
  public void wakeIfLagging(Subscriber subscriber) {
    if (pageOf(head) - pageOf(subscriber.donePos) >= LAG_PAGES) {
      wakeOnce(subscriber, Subscriber.SIGNAL_CHECK);
    }
  }

  /**
   * Moves a subscriber past the latest commit if it stood at that commit's start and has no wake-up
   * pending (N17). So wake the interested ones first.
   */
  public void advance(Subscriber subscriber) {
    if (!subscriber.wakeupPending && subscriber.pos == commitStart) {
      subscriber.pos = head;
      advancements++;
    }
  }

  /** Makes a subscriber implicit, if it is caught up. A wake-up gives it a position again (N19). */
  public void release(Subscriber subscriber) {
    if (subscriber.isCaughtUp()) {
      leave(subscriber);
    }
  }

  /** Gives a subscriber a position at the head, unless it holds one. */
  public void join(Subscriber subscriber) {
    place(subscriber, head);
  }

  /** Takes away a subscriber's position, if it holds one, whatever it has yet to read. */
  public void leave(Subscriber subscriber) {
    if (subscriber.positioned) {
      unlink(subscriber);
      subscriber.positioned = false;
      subscriber.wakeupPending = false;
      if (subscriber == slowest) {
        slowest = null;
      }
    }
  }

  /** Moves the head past a commit of this length. */
  public void append(int length) {
    commitStart = head;
    head += length;
  }

  /** Has a subscriber read again, even if its wake-up is pending, because its state has changed. */
  public void signalAgain(Subscriber subscriber) {
    owe(subscriber, Subscriber.SIGNAL_CHECK);
  }

  /**
   * Begins a read from the subscriber's {@code donePos}, as it stands after this call (N14). An
   * unfinished read is extended; otherwise what senders advanced it past is skipped.
   *
   * @return where to stop: nothing from there to the head is meant for it
   */
  public long beginRead(Subscriber subscriber) {
    subscriber.wakeupPending = false;
    if (subscriber.donePos >= subscriber.claimEnd) {
      subscriber.donePos = subscriber.pos;
    }
    subscriber.pos = head;
    subscriber.claimEnd = head;
    return subscriber.dueEnd;
  }

  /**
   * Records how far a read came (N14, N15). {@code pos} is left alone: it is at the read's end
   * already, or a sender has moved it further.
   *
   * @param stop what {@link #beginRead} returned
   */
  public void finishRead(Subscriber subscriber, long reached, long stop) {
    subscriber.donePos = reached >= stop ? subscriber.claimEnd : reached;
    if (subscriber != last) {
      unlink(subscriber);
      link(subscriber);
    }
  }

  /** Moves the tail to the lowest {@code donePos} or the head, and says who holds it (N22). */
  public @Nullable Subscriber recomputeTail() {
    if (slowest != null && slowest.donePos == tail) {
      return slowest;
    }
    Subscriber lowest = first;
    for (Subscriber s = first; s != null && lowest != null && lowest.donePos > tail; s = s.next) {
      if (s.donePos < lowest.donePos) {
        lowest = s;
      }
    }
    slowest = lowest;
    tail = lowest == null ? head : lowest.donePos;
    return lowest;
  }

  /** Makes the first subscriber on the tail's page its holder, if there is one. The tail stays. */
  public @Nullable Subscriber passTailWithinPage() {
    slowest = first;
    while (slowest != null && pageOf(slowest.donePos) > pageOf(tail)) {
      slowest = slowest.next;
    }
    return slowest;
  }

  /** Whether this subscriber held the tail when that was last recomputed or passed on. */
  public boolean holdsTail(Subscriber subscriber) {
    return subscriber == slowest;
  }

  /** The subscribers woken since the last call, for {@link Subscriber#signalAll} once unlocked. */
  public @Nullable Subscriber takeSignals() {
    Subscriber chain = toSignal;
    toSignal = null;
    return chain;
  }

  /** The end of the latest commit. */
  public long head() {
    return head;
  }

  /** The tail, as last recomputed. */
  public long tail() {
    return tail;
  }

  /** How often a pending flag was set. */
  public long wakeups() {
    return wakeups;
  }

  /** How often a subscriber was moved past a commit unwoken. */
  public long advancements() {
    return advancements;
  }

  /** How often a registry looked at a subscriber, by walking this list or a channel map. */
  public long visits() {
    return visits;
  }

  @Nullable
  Subscriber visit(@Nullable Subscriber subscriber) {
    if (subscriber != null) {
      visits++;
    }
    return subscriber;
  }

  private void concern(Subscriber subscriber) {
    place(subscriber, commitStart);
    subscriber.dueEnd = head;
  }

  private void wakeOnce(Subscriber subscriber, int signal) {
    if (!subscriber.wakeupPending) {
      subscriber.wakeupPending = true;
      wakeups++;
      owe(subscriber, signal);
    }
  }

  private void owe(Subscriber subscriber, int signal) {
    if (subscriber.owe(signal)) {
      subscriber.nextToSignal = toSignal;
      toSignal = subscriber;
    }
  }

  private void place(Subscriber subscriber, long offset) {
    if (!subscriber.positioned) {
      subscriber.positioned = true;
      subscriber.pos = offset;
      subscriber.donePos = offset;
      subscriber.claimEnd = offset;
      subscriber.dueEnd = offset;
      link(subscriber);
    }
  }

  private void link(Subscriber subscriber) {
    subscriber.previous = last;
    if (last == null) {
      first = subscriber;
    } else {
      last.next = subscriber;
    }
    last = subscriber;
  }

  private void unlink(Subscriber subscriber) {
    Subscriber previous = subscriber.previous;
    Subscriber next = subscriber.next;
    if (previous == null) {
      first = next;
    } else {
      previous.next = next;
    }
    if (next == null) {
      last = previous;
    } else {
      next.previous = previous;
    }
    subscriber.previous = null;
    subscriber.next = null;
  }
}
