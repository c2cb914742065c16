package dev.belfry.notify;

import dev.belfry.api.Notification;
import dev.belfry.api.Reservation;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The channels that one session hears from a position. They are read from their trees and not from
 * the queue, in turns, so a commit only has to mark them due. Starting and stopping happen under
 * the publish lock, and reading under the inbox's read lock.
 */
final class Replays {
  /** Enough to make the descent cheap, and little for a listener to hold. */
  private static final int BATCH_BYTES = 64 << 10;

  /** What is fetched at a time while memory is short. */
  private static final int SMALL_BATCH_BYTES = 1 << 10;

  /** The heap that a notification takes besides its payload. */
  private static final int NOTIFICATION_BYTES = 64;

  private final Inbox inbox;
  private final Reservation memory;
  private final Map<String, Follower> followers = new ConcurrentHashMap<>();
  private final Queue<Follower> due = new ConcurrentLinkedQueue<>();

  /** By channel, the queue's head when its replay stopped, while the listener may be before it. */
  private final Map<String, Long> stoppedAt = new ConcurrentHashMap<>(0);

  private Queue<Notification> fetched = new ArrayDeque<>(0);
  private @Nullable Follower fetchedBy;

  /** One LISTEN from a position. */
  final class Follower {
    final Replay replay;
    private final AtomicBoolean isDue = new AtomicBoolean();
    private volatile boolean stopped;

    private Follower(Replay replay) {
      this.replay = replay;
    }

    /** Has the listener read, unless it has been told to already (N16). Hold no lock. */
    void wake() {
      if (markDue()) {
        inbox.wakeUp.signal();
      }
    }

    private boolean markDue() {
      return !isDue.get() && isDue.compareAndSet(false, true) && due.add(this);
    }
  }

  Replays(Inbox inbox) {
    this.inbox = inbox;
    this.memory = inbox.session.owner.reserve("a replay");
  }

  Set<String> channels() {
    return followers.keySet();
  }

  /** The caller signals the inbox afterwards. */
  void start(String channel, Replay replay) {
    Follower follower = new Follower(replay);
    Follower replaced = followers.put(channel, follower);
    if (replaced != null) {
      retire(replaced);
    }
    inbox.session.hub.followers.add(follower);
    follower.markDue();
  }

  /** Whether the queue's entry at this offset is a replay's to give, or was when it committed. */
  boolean covers(String channel, long offset) {
    return followers.containsKey(channel) || offset < stoppedAt.getOrDefault(channel, 0L);
  }

  void stop(Predicate<String> channels, long head) {
    stoppedAt.values().removeIf(end -> !inbox.isPositioned() || end <= inbox.donePos());
    followers.forEach((channel, follower) -> {
      if (channels.test(channel)) {
        stoppedAt.put(channel, head); // Before the removal, so that a reader sees one of the two.
        followers.remove(channel);
        retire(follower);
      }
    });
  }

  /** Whether a fetch may find something. Any thread may ask. */
  boolean isDue() {
    return !due.isEmpty();
  }

  /** Also drops what an UNLISTEN has overtaken since it was fetched (N11). */
  boolean hasFetched() {
    if (fetchedBy != null && (fetchedBy.stopped || fetched.isEmpty())) {
      fetchedBy = null;
      fetched = new ArrayDeque<>(0); // An idle listener keeps no buffer.
      memory.close();
    }
    return fetchedBy != null;
  }

  Notification nextFetched() {
    return fetched.remove();
  }

  /** Fetches from the next channel that has anything, unless something is left from the last. */
  void fetch(int wanted) {
    for (Follower next; !hasFetched() && (next = due.poll()) != null; ) {
      next.isDue.set(false); // Before the read, so that a commit is in it or marks it again (H6).
      fetchedBy = next;
      if (!next.stopped && fetchFrom(next.replay, wanted)) {
        next.markDue();
      }
    }
  }

  /** Fails, which ends the listener, if there is no memory even for a small batch. */
  private boolean fetchFrom(Replay replay, int wanted) {
    // A listener that takes few at a time may stall with the rest.
    int batchBytes =
        (int) Math.min(BATCH_BYTES, SMALL_BATCH_BYTES + (long) wanted * NOTIFICATION_BYTES);
    boolean more = replay.fetch(
        memory.tryGrow(2L * batchBytes) ? batchBytes : SMALL_BATCH_BYTES, fetched::add);
    long fetchedBytes = 0;
    for (Notification notification : fetched) {
      fetchedBytes += NOTIFICATION_BYTES + notification.payloadLength();
    }
    memory.resize(fetchedBytes);
    return more;
  }

  private void retire(Follower follower) {
    follower.stopped = true;
    due.remove(follower);
    inbox.session.hub.followers.remove(follower);
  }
}
