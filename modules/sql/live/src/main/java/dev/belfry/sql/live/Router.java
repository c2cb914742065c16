package dev.belfry.sql.live;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Database;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.TrackedChanges;
import dev.belfry.sql.executor.live.LiveSession;
import dev.belfry.sql.live.step.TableChange;
import dev.belfry.sql.live.step.Watch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread that hands one database's changes to the subscriptions that they concern. */
final class Router {

  /** How often it looks for what no commit announces: roles, extensions and a vacant index slot. */
  private static final long TICK_NANOS = MILLISECONDS.toNanos(200);

  /**
   * While rounds have several commits, it lets this much time pass for each commit of the last
   * round, up to a limit. They then need not wake it, and each round serves many.
   */
  private static final long GATHER_NANOS_PER_COMMIT = 750_000;

  private static final long MAX_GATHER_NANOS = MILLISECONDS.toNanos(4);

  /** After so many rounds of one commit it waits once, to see whether more would come meanwhile. */
  private static final int ROUNDS_PER_PROBE = 16;

  /** A round that has routed more has the rest of its subscriptions reload. */
  private static final int ROUNDS_PER_BUDGET = 16;

  private final Workers workers;
  private final Thread thread = new Thread(this::run, "belfry-live-router");
  private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();

  /** While it is set, nobody needs to unpark the thread. */
  private final AtomicBoolean awake = new AtomicBoolean(true);

  private final ChangeTracker tracker;
  private volatile boolean stopped;

  // The thread's own.
  private final WatchIndex index;
  private final Map<Subscription, @Nullable Set<Watch>> entered = new HashMap<>();
  private Map<Subscription, Work> due = new LinkedHashMap<>();
  private @Nullable Object epoch;
  private long routedBytes;
  private int singleRounds;

  /** The index's sets whose members this round has had reload, and so need not visit again. */
  private final Set<Set<Subscription>> reloaded = Sets.newIdentityHashSet();

  private Router(Database database, Workers workers) {
    this.workers = workers;
    this.tracker = database.track(this::wake);
    this.index = new WatchIndex(tracker);
  }

  static Router start(Database database, Workers workers) {
    Router router = new Router(database, workers);
    router.thread.setDaemon(true);
    router.thread.start();
    return router;
  }

  /** Enters a subscription with these watches or none yet, and then has it reload. */
  void enter(Subscription subscription, @Nullable Set<Watch> watches) {
    command(() -> {
      forget(subscription);
      if (!subscription.hasEnded()) {
        entered.put(subscription, watches);
        index.add(subscription, requireNonNullElse(watches, Set.of()));
        workOf(subscription).reload();
      }
    });
  }

  /** For one that has ended. */
  void remove(Subscription subscription) {
    command(() -> forget(subscription));
  }

  void stop() {
    stopped = true;
    wake();
  }

  private void command(Runnable command) {
    commands.add(command);
    wake();
  }

  private void wake() {
    if (!awake.getAndSet(true)) {
      LockSupport.unpark(thread);
    }
  }

  private void run() {
    try (tracker) {
      while (true) {
        awake.set(false); // before it looks, so that whatever it misses wakes it
        if (stopped) {
          return;
        }
        int commits = tryRound();
        boolean tasksWait = workers.relieve();
        if (commits > 1 || (commits == 1 && ++singleRounds % ROUNDS_PER_PROBE == 0)) {
          awake.set(true);
          LockSupport.parkNanos(Math.min(MAX_GATHER_NANOS, commits * GATHER_NANOS_PER_COMMIT));
        } else if (!awake.get()) {
          LockSupport.parkNanos(tasksWait ? Workers.STALL_NANOS : TICK_NANOS);
        }
      }
    }
  }

  /** Returns how many commits it has routed. */
  private int tryRound() {
    try {
      for (Runnable next; (next = commands.poll()) != null; ) {
        next.run();
      }
      return entered.isEmpty() ? 0 : round();
    } catch (RuntimeException | Error e) {
      if (!Subscription.isPassing(e)) {
        BelfryException reason = Subscription.explain(e);
        entered.keySet().forEach(subscription -> subscription.fail(reason));
      }
      return 0;
    }
  }

  /** It fails, if only for the moment, before it has taken anything. */
  private int round() {
    LiveSession any = entered.keySet().iterator().next().client.session;
    Object now = any.epoch();
    try (TrackedChanges changes = tracker.take()) {
      if (changes.hasDefinitions() || !now.equals(epoch)) {
        epoch = now;
        entered.keySet().forEach(subscription -> workOf(subscription).hasDefinitions = true);
      }
      routedBytes = 0;
      long maxBytes = any.belfry().memory().limitBytes() / ROUNDS_PER_BUDGET;
      for (long oid : changes.tables()) {
        route(oid, changes, maxBytes);
      }
      handOver(changes.snapshot());
      return changes.commits();
    } finally {
      reloaded.clear();
    }
  }

  private void route(long oid, TrackedChanges changes, long maxBytes) {
    Set<Subscription> watching = index.watching(oid);
    if (!watching.isEmpty()
        && !changes.read(
            oid,
            row -> route(new TableChange(oid, row, -1), maxBytes),
            row -> route(new TableChange(oid, row, 1), maxBytes))) {
      watching.forEach(subscription -> workOf(subscription).reload());
    }
  }

  /**
   * Every visit counts as bytes, also where nothing is kept. So a round's time is bounded by its
   * rows plus its subscriptions, and never by their product, for which all sessions would wait.
   */
  private void route(TableChange change, long maxBytes) {
    index.forEachConcerned(change.tableOid(), change.row(), subscriptions -> {
      if (routedBytes <= maxBytes) {
        subscriptions.forEach(subscription -> add(change, workOf(subscription)));
      } else if (reloaded.add(subscriptions)) {
        subscriptions.forEach(subscription -> workOf(subscription).reload());
      }
    });
  }

  @SuppressWarnings("ReferenceEquality") // equal rows are two changes
  private void add(TableChange change, Work work) {
    boolean isNew = Iterables.getLast(work.changes, null) != change;
    routedBytes += Math.max(Work.CHANGE_BYTES, isNew ? work.add(change) : 0);
  }

  private void handOver(DatabaseSnapshot snapshot) {
    if (due.isEmpty()) {
      return;
    }
    Map<SessionClient, Map<Subscription, Work>> byClient = new HashMap<>();
    due.forEach((subscription, work) -> byClient
        .computeIfAbsent(subscription.client, client -> new LinkedHashMap<>())
        .put(subscription, work));
    due = new LinkedHashMap<>();
    byClient.forEach((client, works) -> client.offer(this, works, snapshot));
  }

  private Work workOf(Subscription subscription) {
    return due.computeIfAbsent(subscription, absent -> new Work(entered.get(subscription)));
  }

  private void forget(Subscription subscription) {
    due.remove(subscription);
    index.remove(subscription, requireNonNullElse(entered.remove(subscription), Set.of()));
  }
}
