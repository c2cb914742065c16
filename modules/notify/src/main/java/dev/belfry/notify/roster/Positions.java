package dev.belfry.notify.roster;

import static dev.belfry.spi.queue.ByteQueue.pageOf;

import dev.belfry.spi.registry.Interest;
import dev.belfry.spi.registry.Roster;
import dev.belfry.spi.registry.Subscriber;
import org.jspecify.annotations.Nullable;

/**
 * The head, the tail and the subscribers that hold a position between them. Every subscriber that
 * it is given is a {@link ListenerPosition}. No move allocates or fails. The caller holds the
 * publish lock.
 */
public final class Positions implements Roster {
  private long head;
  private long commitStart;
  private long tail;

  /** Who was last found to hold the tail's page, unless it has given up its position since. */
  private @Nullable ListenerPosition slowest;

  // Readers move to the end of the list, which keeps it roughly in the order of donePos.
  private @Nullable ListenerPosition first;
  private @Nullable ListenerPosition last;
  private @Nullable ListenerPosition toSignal;

  private long wakeups;
  private long advancements;
  private long visits;

  /** An empty roster at offset 0. */
  public Positions() {}

  @Override
  public @Nullable Subscriber first() {
    return visit(first);
  }

  @Override
  public @Nullable Subscriber after(Subscriber subscriber) {
    return visit(((ListenerPosition) subscriber).next);
  }

  @Override
  public void wake(Subscriber subscriber) {
    ListenerPosition place = (ListenerPosition) subscriber;
    concern(place);
    wakeOnce(place, ListenerPosition.SIGNAL_ENTRIES);
  }

  @Override
  public void wakeIfOn(Interest interest) {
    visits++;
    if (interest.isOn()) {
      wake(interest.subscriber());
    }
  }

  @Override
  public void wakeToCheck(Subscriber subscriber) {
    ListenerPosition place = (ListenerPosition) subscriber;
    concern(place);
    wakeOnce(place, ListenerPosition.SIGNAL_CHECK);
  }

  @Override
  public void wakeIfLagging(Subscriber subscriber) {
    ListenerPosition place = (ListenerPosition) subscriber;
    if (pageOf(head) - pageOf(place.donePos) >= LAG_PAGES) {
      wakeOnce(place, ListenerPosition.SIGNAL_CHECK);
    }
  }

  @Override
  public void advance(Subscriber subscriber) {
    ListenerPosition place = (ListenerPosition) subscriber;
    if (!place.wakeupPending && place.pos == commitStart) {
      place.pos = head;
      advancements++;
    }
  }

  @Override
  public void release(Subscriber subscriber) {
    ListenerPosition place = (ListenerPosition) subscriber;
    if (place.isCaughtUp()) {
      leave(place);
    }
  }

  /** Gives a subscriber a position at the head, unless it holds one. */
  public void join(ListenerPosition subscriber) {
    place(subscriber, head);
  }

  /** Takes away a subscriber's position, if it holds one, whatever it has yet to read. */
  public void leave(ListenerPosition subscriber) {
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
  public void signalAgain(ListenerPosition subscriber) {
    owe(subscriber, ListenerPosition.SIGNAL_CHECK);
  }

  /**
   * Begins a read from the subscriber's {@code donePos}, as it stands after this call (N14). An
   * unfinished read is extended; otherwise what senders advanced it past is skipped.
   *
   * @return where to stop: nothing from there to the head is meant for it
   */
  public long beginRead(ListenerPosition subscriber) {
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
  public void finishRead(ListenerPosition subscriber, long reached, long stop) {
    subscriber.donePos = reached >= stop ? subscriber.claimEnd : reached;
    if (subscriber != last) {
      unlink(subscriber);
      link(subscriber);
    }
  }

  /** Moves the tail to the lowest {@code donePos} or the head, and says who holds it (N22). */
  public @Nullable ListenerPosition recomputeTail() {
    if (slowest != null && slowest.donePos == tail) {
      return slowest;
    }
    ListenerPosition lowest = first;
    for (ListenerPosition s = first;
        s != null && lowest != null && lowest.donePos > tail;
        s = s.next) {
      if (s.donePos < lowest.donePos) {
        lowest = s;
      }
    }
    slowest = lowest;
    tail = lowest == null ? head : lowest.donePos;
    return lowest;
  }

  /** Makes the first subscriber on the tail's page its holder, if there is one. The tail stays. */
  public @Nullable ListenerPosition passTailWithinPage() {
    slowest = first;
    while (slowest != null && pageOf(slowest.donePos) > pageOf(tail)) {
      slowest = slowest.next;
    }
    return slowest;
  }

  /** Whether this subscriber held the tail when that was last recomputed or passed on. */
  public boolean holdsTail(ListenerPosition subscriber) {
    return subscriber == slowest;
  }

  /**
   * The subscribers woken since the last call, for {@link ListenerPosition#signalAll} once
   * unlocked.
   */
  public @Nullable ListenerPosition takeSignals() {
    ListenerPosition chain = toSignal;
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

  private @Nullable ListenerPosition visit(@Nullable ListenerPosition subscriber) {
    if (subscriber != null) {
      visits++;
    }
    return subscriber;
  }

  private void concern(ListenerPosition subscriber) {
    place(subscriber, commitStart);
    subscriber.dueEnd = head;
  }

  private void wakeOnce(ListenerPosition subscriber, int signal) {
    if (!subscriber.wakeupPending) {
      subscriber.wakeupPending = true;
      wakeups++;
      owe(subscriber, signal);
    }
  }

  private void owe(ListenerPosition subscriber, int signal) {
    if (subscriber.owe(signal)) {
      subscriber.nextToSignal = toSignal;
      toSignal = subscriber;
    }
  }

  private void place(ListenerPosition subscriber, long offset) {
    if (!subscriber.positioned) {
      subscriber.positioned = true;
      subscriber.pos = offset;
      subscriber.donePos = offset;
      subscriber.claimEnd = offset;
      subscriber.dueEnd = offset;
      link(subscriber);
    }
  }

  private void link(ListenerPosition subscriber) {
    subscriber.previous = last;
    if (last == null) {
      first = subscriber;
    } else {
      last.next = subscriber;
    }
    last = subscriber;
  }

  private void unlink(ListenerPosition subscriber) {
    ListenerPosition previous = subscriber.previous;
    ListenerPosition next = subscriber.next;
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
