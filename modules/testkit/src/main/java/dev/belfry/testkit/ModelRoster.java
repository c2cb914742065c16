package dev.belfry.testkit;

import static dev.belfry.spi.queue.ByteQueue.pageOf;

import dev.belfry.spi.registry.Interest;
import dev.belfry.spi.registry.Roster;
import dev.belfry.spi.registry.Subscriber;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The moves of a {@link Roster}, written plainly, for listeners that read all at once. */
final class ModelRoster implements Roster {
  private final List<Listener> positioned = new ArrayList<>();
  private long head;
  private long commitStart;

  /** A subscriber with one LISTEN. */
  static final class Listener implements Subscriber, Interest {
    private final long databaseId;
    private final String channel;
    private final boolean prefix;

    boolean on;
    boolean woken;
    long pos;
    long donePos;

    /** The end of the last commit that it was woken for. */
    long dueEnd;

    Listener(long databaseId, String channel, boolean prefix) {
      this.databaseId = databaseId;
      this.channel = channel;
      this.prefix = prefix;
    }

    @Override
    public long databaseId() {
      return databaseId;
    }

    @Override
    public Subscriber subscriber() {
      return this;
    }

    @Override
    public String channel() {
      return channel;
    }

    @Override
    public boolean isPrefix() {
      return prefix;
    }

    @Override
    public boolean isOn() {
      return on;
    }
  }

  @Override
  public @Nullable Subscriber first() {
    return at(0);
  }

  @Override
  public @Nullable Subscriber after(Subscriber subscriber) {
    return holds(subscriber) ? at(positioned.indexOf(subscriber) + 1) : null;
  }

  @Override
  public void wake(Subscriber subscriber) {
    Listener listener = (Listener) subscriber;
    place(listener, commitStart);
    listener.dueEnd = head;
    listener.woken = true;
  }

  @Override
  public void wakeIfOn(Interest interest) {
    if (interest.isOn()) {
      wake(interest.subscriber());
    }
  }

  @Override
  public void wakeToCheck(Subscriber subscriber) {
    wake(subscriber);
  }

  @Override
  public void wakeIfLagging(Subscriber subscriber) {
    Listener listener = (Listener) subscriber;
    listener.woken |= pageOf(head) - pageOf(listener.donePos) >= LAG_PAGES;
  }

  @Override
  public void advance(Subscriber subscriber) {
    Listener listener = (Listener) subscriber;
    if (!listener.woken && listener.pos == commitStart) {
      listener.pos = head;
    }
  }

  @Override
  public void release(Subscriber subscriber) {
    Listener listener = (Listener) subscriber;
    if (listener.donePos >= listener.dueEnd) {
      leave(listener);
    }
  }

  void join(Listener listener) {
    place(listener, head);
  }

  void leave(Listener listener) {
    positioned.remove(listener);
    listener.woken = false;
  }

  void append(int length) {
    commitStart = head;
    head += length;
  }

  void read(Listener listener) {
    listener.woken = false;
    listener.pos = head;
    listener.donePos = head;
  }

  boolean holds(Subscriber subscriber) {
    return positioned.contains(subscriber);
  }

  long head() {
    return head;
  }

  Optional<Listener> slowest() {
    return positioned.stream().min(Comparator.comparingLong(listener -> listener.donePos));
  }

  private @Nullable Subscriber at(int index) {
    return index < positioned.size() ? positioned.get(index) : null;
  }

  private void place(Listener listener, long offset) {
    if (!holds(listener)) {
      positioned.add(listener);
      listener.pos = offset;
      listener.donePos = offset;
      listener.dueEnd = offset;
    }
  }
}
