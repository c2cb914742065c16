package dev.belfry.sql.live;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.Reservation;
import dev.belfry.sql.executor.live.LiveQueries;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.LiveSession;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The subscriptions of one session, which one worker at a time refreshes. Thread-safe. */
final class SessionClient implements LiveQueries.Client {

  final LiveSession session;
  final Programs programs;

  private final Routers routers;
  private final Workers workers;

  /** Covers the rows of {@link #due}. */
  private final Reservation dueMemory;

  @GuardedBy("this")
  private final Set<Subscription> subscriptions = new HashSet<>();

  /** Present while there are subscriptions. */
  @GuardedBy("this")
  private @Nullable Router router;

  @GuardedBy("this")
  private Map<Subscription, Work> due = new LinkedHashMap<>();

  @GuardedBy("this")
  private long dueBytes;

  /** The one that all of {@link #due} leads to. */
  @GuardedBy("this")
  private @Nullable DatabaseSnapshot snapshot;

  /** Those that have ended, and whose state the worker has yet to free. */
  @GuardedBy("this")
  private List<Subscription> ended = new ArrayList<>();

  @GuardedBy("this")
  private boolean isScheduled;

  @GuardedBy("this")
  private @Nullable Subscription running;

  SessionClient(LiveSession session, Routers routers, Workers workers) {
    this.session = session;
    this.routers = routers;
    this.workers = workers;
    this.programs = new Programs(session);
    this.dueMemory = session.reserve("the changes that live queries have yet to follow");
  }

  @Override
  public synchronized Runnable subscribe(LiveRequest request) {
    router = router == null ? routers.join(session) : router;
    Subscription subscription = new Subscription(this, router, request);
    subscriptions.add(subscription);
    router.enter(subscription, null);
    return () -> end(subscription);
  }

  @Override
  public synchronized void close() {
    List.copyOf(subscriptions).forEach(this::end);
  }

  /** Takes one round's work, and a hold of its own on the snapshot. */
  void offer(Router from, Map<Subscription, Work> works, DatabaseSnapshot newest) {
    DatabaseSnapshot replaced;
    synchronized (this) {
      if (from != router) {
        return; // They have all ended, and its snapshot may be older than the next router's.
      }
      works.forEach(this::add);
      replaced = snapshot;
      snapshot = newest.share();
      schedule();
    }
    if (replaced != null) {
      replaced.close();
    }
  }

  synchronized void end(Subscription subscription) {
    if (!subscriptions.remove(subscription)) {
      return;
    }
    subscription.markEnded();
    ended.add(subscription);
    if (running == subscription) {
      session.cancel();
    }
    if (subscriptions.isEmpty()) {
      routers.leave(session, requireNonNull(router));
      router = null;
    }
    schedule();
  }

  /** Says which subscription a cancel would now hit, if any. It is set within its statement. */
  synchronized void setRunning(@Nullable Subscription subscription) {
    running = subscription;
  }

  @GuardedBy("this")
  private void add(Subscription subscription, Work work) {
    if (work.heapBytes > 0 && !dueMemory.tryGrow(work.heapBytes)) {
      work.reload();
    }
    long reserved = work.heapBytes;
    Work earlier = due.putIfAbsent(subscription, work);
    long growth = reserved;
    if (earlier != null) {
      growth = -earlier.heapBytes;
      earlier.addAll(work);
      growth += earlier.heapBytes;
    }
    if (growth < reserved) {
      dueMemory.shrink(reserved - growth);
    }
    dueBytes += growth;
  }

  @GuardedBy("this")
  private void schedule() {
    if (!isScheduled) {
      isScheduled = true;
      workers.execute(this::takeTurn);
    }
  }

  /** Does what is due now, and then goes to the back of the queue if more has come. */
  private void takeTurn() {
    Map<Subscription, Work> works;
    long worksBytes;
    DatabaseSnapshot taken;
    List<Subscription> freed;
    boolean rests;
    synchronized (this) {
      works = due;
      worksBytes = dueBytes;
      taken = snapshot;
      freed = ended;
      rests = subscriptions.isEmpty();
      due = new LinkedHashMap<>();
      dueBytes = 0;
      snapshot = null;
      ended = new ArrayList<>();
    }
    try (taken) {
      freed.forEach(Subscription::free);
      if (rests) {
        session.rest();
      } else if (taken != null) {
        refresh(works, taken);
      }
    } finally {
      dueMemory.shrink(worksBytes);
      endTurn();
    }
  }

  private void refresh(Map<Subscription, Work> works, DatabaseSnapshot at) {
    try {
      session.begin(at);
    } catch (RuntimeException | Error e) {
      works.keySet().forEach(subscription -> subscription.recoverFrom(e));
      return;
    }
    try {
      programs.beginTurn();
      works.forEach((subscription, work) -> subscription.refresh(work, at.commitNumber()));
    } finally {
      session.end();
    }
  }

  private synchronized void endTurn() {
    isScheduled = false;
    if (snapshot != null || !ended.isEmpty()) {
      schedule();
    }
  }
}
