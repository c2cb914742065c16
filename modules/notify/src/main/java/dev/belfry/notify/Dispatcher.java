package dev.belfry.notify;

import static dev.belfry.spi.queue.ByteQueue.pageOf;
import static dev.belfry.spi.queue.ByteQueue.pageStart;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.notify.roster.ListenerPosition;
import dev.belfry.notify.roster.Positions;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.registry.Roster;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What senders and listeners share, and every critical section on it. Its monitor is the publish
 * lock. Each section collects its wake-ups, and sends them after unlocking (N16).
 */
final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  /** The ends of the queue at one moment, and who holds the tail. */
  record Extent(
      long tail, long head, long capacity, @Nullable Inbox slowest) {
    double usage() {
      return (double) (pageStart(head) - pageStart(tail)) / capacity;
    }
  }

  /**
   * A range that one listener is to read.
   *
   * @param woken whether a wake-up was pending
   * @param tenure the inbox's tenure, in which alone the range is protected
   */
  record Claim(long from, long stop, boolean woken, int tenure) {}

  /** Running totals. */
  static final class Counters {
    long commits;
    long notifications;
    long needlessWakeups;
    long droppedListeners;
    final ChannelTraffic traffic = new ChannelTraffic();
  }

  final Executor background;
  final Housekeeping housekeeping;
  final EventFiles eventFiles;
  final WindowPool windows = new WindowPool();

  @GuardedBy("this")
  final Positions roster = new Positions();

  @GuardedBy("this")
  final Set<Inbox> inboxes = new LinkedHashSet<>();

  @GuardedBy("this")
  final Counters counters = new Counters();

  @GuardedBy("this")
  RunningRegistry registry = RunningRegistry.standIn();

  @GuardedBy("this")
  private boolean reclaimDue;

  @GuardedBy("this")
  private boolean closed;

  // Written under the lock.
  private volatile @Nullable ByteQueue queue;
  private volatile long tailPageStart;

  Dispatcher(Executor background, EventFiles eventFiles) {
    this.eventFiles = eventFiles;
    this.background = background;
    this.housekeeping = new Housekeeping(background);
  }

  ByteQueue queue() {
    ByteQueue inUse = queue;
    if (inUse == null) {
      throw new IllegalStateException("the queue slot has not been opened");
    }
    return inUse;
  }

  /** Where the tail's page starts. The queue has been trimmed at least that far. */
  long tailPageStart() {
    return tailPageStart;
  }

  synchronized long head() {
    return roster.head();
  }

  @GuardedBy("this")
  void switchQueue(ByteQueue next) {
    next.trim(roster.tail());
    reclaimDue = true;
    queue = next;
  }

  // Committing

  synchronized void stage(ListenChanges changes) {
    if (changes.listensToAny()) {
      changes.inbox.checkOpen();
    }
    changes.stage(registry);
  }

  synchronized void unstage(ListenChanges changes) {
    changes.unstage(registry);
  }

  /** Does nothing, and says so, if {@code veto} holds for the first commit. */
  boolean publish(
      Runnable makeVisible,
      List<PreparedNotify> commits,
      @Nullable Predicate<PreparedNotify> veto) {
    ListenerPosition woken;
    boolean reclaim;
    synchronized (this) {
      if (veto != null && veto.test(commits.get(0))) {
        return false;
      }
      makeVisible.run();
      long headBefore = roster.head();
      for (int i = 0; i < commits.size() && !closed; i++) {
        PreparedNotify commit = commits.get(i);
        if (commit.changes != null) {
          apply(commit.changes);
        }
        if (commit.length > 0) {
          append(commit);
        }
      }
      if (pageOf(roster.head()) != pageOf(headBefore)) {
        recomputeTail();
      }
      woken = roster.takeSignals();
      reclaim = takeReclaimDue();
    }
    for (int i = 0; i < commits.size(); i++) {
      commits.get(i).published();
    }
    afterUnlock(woken, reclaim);
    return true;
  }

  @GuardedBy("this")
  private void apply(ListenChanges changes) {
    Inbox inbox = changes.inbox;
    if (inbox.ending() != null) {
      return;
    }
    if (changes.apply(registry, roster.head())) {
      inbox.noteUnlisten();
      // The entry that it was woken for, or stopped at, may no longer be for it.
      roster.signalAgain(inbox);
    }
    if (inbox.channels.size() == 0) {
      leave(inbox);
    } else {
      seat(inbox);
    }
  }

  /** Gives a listener a position, which the registry may take away again at once. */
  @GuardedBy("this")
  void seat(Inbox inbox) {
    roster.join(inbox);
    if (inbox.isCaughtUp()) {
      registry.caughtUp(roster, inbox);
    }
  }

  @GuardedBy("this")
  private void append(PreparedNotify commit) {
    try {
      queue().append(commit.entries, commit.length);
    } catch (RuntimeException | LinkageError e) {
      // The commit stands, so all that is left is to tell everyone who may have missed it (N6).
      commit.giveRoomBack();
      endAll(new BelfryException(
          SqlState.INTERNAL_ERROR, "the queue plugin lost a committed notification: " + e, e));
      return;
    }
    roster.append(commit.length);
    if (commit.spilled != null) {
      eventFiles.publish(commit.spilled, roster.head());
      for (EventFile.Share share : commit.spilled.shares().values()) {
        counters.notifications += share.events;
      }
    }
    counters.commits++;
    counters.notifications += commit.count;
    counters.traffic.add(commit);
    if (!registry.committed(roster, commit.session.databaseId, commit.channels)) {
      for (Inbox inbox : inboxes) {
        if (inbox.channels.size() > 0) {
          roster.wakeToCheck(inbox);
        }
      }
    }
  }

  // Reading

  /** Begins a read (N14). If there is nothing to read, it also finishes it and gives null (N15). */
  @Nullable
  Claim beginRead(Inbox inbox) {
    ListenerPosition woken;
    boolean reclaim;
    synchronized (this) {
      if (!inbox.isPositioned()) {
        return null;
      }
      boolean pending = inbox.isWakeupPending();
      long stop = roster.beginRead(inbox);
      Claim claim = new Claim(inbox.donePos(), stop, pending, inbox.tenure());
      if (claim.from() < stop) {
        return claim;
      }
      recordRead(inbox, claim, stop, false);
      woken = roster.takeSignals();
      reclaim = takeReclaimDue();
    }
    afterUnlock(woken, reclaim);
    return null;
  }

  /** Finishes a read, or says that the listener lost its position during it. */
  boolean finishRead(Inbox inbox, Claim claim, long reached, boolean foundEntry) {
    ListenerPosition woken;
    boolean reclaim;
    synchronized (this) {
      if (inbox.tenure() != claim.tenure()) {
        return false;
      }
      recordRead(inbox, claim, reached, foundEntry);
      woken = roster.takeSignals();
      reclaim = takeReclaimDue();
    }
    afterUnlock(woken, reclaim);
    return true;
  }

  @GuardedBy("this")
  private void recordRead(Inbox inbox, Claim claim, long reached, boolean foundEntry) {
    roster.finishRead(inbox, reached, claim.stop());
    if (claim.woken() && !foundEntry) {
      counters.needlessWakeups++;
    }
    // An ordinary read leaves the tail alone (N22), but a laggard's frees what it held (N21).
    boolean wasLaggard = roster.holdsTail(inbox)
        && pageOf(inbox.donePos()) - pageOf(roster.tail()) >= Roster.LAG_PAGES;
    if (inbox.isCaughtUp()) {
      registry.caughtUp(roster, inbox);
    }
    if (wasLaggard) {
      passTailOn();
    }
  }

  // The tail

  /**
   * Finds the tail's next holder. While another listener is on its page nothing could be freed, so
   * a crowd that catches up one by one costs a search of them all once a page, not once each.
   */
  @GuardedBy("this")
  private void passTailOn() {
    ListenerPosition neighbour = roster.passTailWithinPage();
    if (neighbour == null) {
      recomputeTail();
    } else {
      registry.tailRecomputed(roster, neighbour);
    }
  }

  /** Recomputes the tail out of turn (N23, H10). */
  Extent refreshTail() {
    return locked(this::extent);
  }

  @SuppressWarnings("GuardedBy") // Only called through locked().
  private Extent extent() {
    Inbox slowest = recomputeTail();
    return new Extent(roster.tail(), roster.head(), queue().capacity(), slowest);
  }

  @GuardedBy("this")
  private @Nullable Inbox recomputeTail() {
    Inbox slowest = (Inbox) roster.recomputeTail();
    reclaimDue |= eventFiles.trim(roster.tail());
    long start = pageStart(roster.tail());
    if (start != tailPageStart) {
      try {
        reclaimDue |= queue().trim(roster.tail());
      } catch (RuntimeException | LinkageError e) {
        LOG.error("the queue plugin failed to move its tail", e);
      }
      tailPageStart = start;
    }
    if (slowest != null) {
      registry.tailRecomputed(roster, slowest);
    }
    return slowest;
  }

  // Listeners' arrivals and ends

  void register(Inbox inbox) {
    synchronized (this) {
      if (!closed) {
        inboxes.add(inbox);
        return;
      }
    }
    end(inbox, engineClosed());
  }

  /** Ends a listener, which is then told {@code reason}. Only the first reason counts. */
  @SuppressWarnings("GuardedBy") // Runs through locked().
  void end(Inbox inbox, BelfryException reason) {
    locked(() -> remove(inbox, reason));
  }

  /** Ends a listener for being too slow, unless it has moved on from {@code donePos} (N25). */
  @SuppressWarnings("GuardedBy") // Runs through locked().
  boolean drop(Inbox inbox, long donePos, BelfryException reason) {
    return locked(() -> {
      boolean stuck = inbox.isPositioned() && inbox.donePos() == donePos && remove(inbox, reason);
      counters.droppedListeners += stuck ? 1 : 0;
      return stuck;
    });
  }

  /** Ends the listeners that have a channel, since they are about to miss a commit. */
  @SuppressWarnings("GuardedBy") // Runs through locked().
  void endListening(BelfryException reason) {
    locked(() -> {
      for (Inbox inbox : List.copyOf(inboxes)) {
        if (inbox.channels.size() > 0) {
          remove(inbox, reason);
        }
      }
      return true;
    });
  }

  @SuppressWarnings("GuardedBy") // Runs through locked().
  void close() {
    locked(() -> {
      closed = true;
      endAll(engineClosed());
      return true;
    });
  }

  @GuardedBy("this")
  private void endAll(BelfryException reason) {
    for (Inbox inbox : List.copyOf(inboxes)) {
      remove(inbox, reason);
    }
  }

  @GuardedBy("this")
  private boolean remove(Inbox inbox, BelfryException reason) {
    if (inbox.ending() != null) {
      return false;
    }
    inbox.noteEnd(reason);
    inboxes.remove(inbox);
    inbox.channels.clear(registry);
    leave(inbox);
    roster.signalAgain(inbox);
    return true;
  }

  /** If the listener held the tail, the next laggard's turn comes now (H11). */
  @GuardedBy("this")
  private void leave(Inbox inbox) {
    boolean heldTail = roster.holdsTail(inbox);
    inbox.endTenure();
    roster.leave(inbox);
    if (heldTail) {
      passTailOn();
    }
  }

  // Unlocking

  /** A critical section off the hot path. */
  private <T> T locked(Supplier<T> section) {
    T result;
    ListenerPosition woken;
    boolean reclaim;
    synchronized (this) {
      result = section.get();
      woken = roster.takeSignals();
      reclaim = takeReclaimDue();
    }
    afterUnlock(woken, reclaim);
    return result;
  }

  @GuardedBy("this")
  private boolean takeReclaimDue() {
    boolean due = reclaimDue;
    reclaimDue = false;
    return due;
  }

  private void afterUnlock(@Nullable ListenerPosition woken, boolean reclaim) {
    ListenerPosition.signalAll(woken);
    if (reclaim) {
      housekeeping.offer(() -> {
        eventFiles.reclaim();
        queue().reclaim();
      });
    }
  }

  private static BelfryException engineClosed() {
    return new BelfryException(SqlState.CLOSED, "the engine has been closed");
  }
}
