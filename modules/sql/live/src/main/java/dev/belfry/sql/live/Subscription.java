package dev.belfry.sql.live;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.RowChanges;
import dev.belfry.sql.live.step.Memory;
import dev.belfry.sql.live.step.Program;
import dev.belfry.sql.live.step.Refusals;
import dev.belfry.sql.live.step.ReloadNeeded;
import dev.belfry.sql.live.step.Watch;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One live query. Any thread may end it; all else is for its client's worker. */
final class Subscription {

  /** So many times it tries again with a newer snapshot, until it has a result again. */
  private static final int MAX_RETRIES = 8;

  private static final int WATCH_BYTES = 384;

  final SessionClient client;

  private final Router router;
  private final LiveRequest request;
  private final HeldResult result;
  private final Memory memory;
  private final Reservation watchMemory;
  private volatile boolean ended;

  private Programs.@Nullable Shared shared;
  private @Nullable Program program;
  private @Nullable Object[] values = Frame.NO_ROW;

  /** The tables that its functions have been seen to read. */
  private final Set<Long> functionTables = new HashSet<>(0);

  /** Those that it has sent to the router last. */
  private @Nullable Set<Watch> watches;

  /** Whether {@link #memory} is that of {@link #program} at the last refresh. */
  private boolean isLoaded;

  private boolean hasPublished;
  private int retries;

  Subscription(SessionClient client, Router router, LiveRequest request) {
    this.client = client;
    this.router = router;
    this.request = request;
    this.result = new HeldResult(() -> client.session.reserve("the result of a live query"));
    this.memory = new Memory(client.session.reserve("the state of a live query"));
    this.watchMemory = client.session.reserve("the watches of a live query");
  }

  /** Whether a failure comes of a plugin or a type that has just been replaced. */
  static boolean isPassing(Throwable failure) {
    return failure instanceof BelfryException known
        && (known.code().equals(SqlState.SERIALIZATION_FAILURE)
            || known.code().equals(SqlState.PLUGIN_UNAVAILABLE));
  }

  static BelfryException explain(Throwable failure) {
    if (failure instanceof BelfryException known) {
      return known;
    }
    return failure instanceof StackOverflowError
        ? SqlError.TOO_COMPLEX.because("the live query nests too deeply")
        : new BelfryException(
            SqlState.INTERNAL_ERROR, "the live query failed: " + failure, failure);
  }

  boolean hasEnded() {
    return ended;
  }

  void markEnded() {
    ended = true;
    router.remove(this);
  }

  void fail(BelfryException reason) {
    client.end(this);
    request.fail(reason);
  }

  /** Brings the receiver up to the snapshot that the client's session has begun at. */
  void refresh(Work work, long commitNumber) {
    try {
      if (!ended) {
        request.run(this::noteNested, environment -> {
          client.setRunning(this);
          try {
            refresh(work, commitNumber, environment);
          } finally {
            client.setRunning(null);
          }
        });
      }
    } catch (RuntimeException | Error e) {
      recoverFrom(e);
    }
  }

  void recoverFrom(Throwable failure) {
    if (ended) {
      return;
    }
    if (isPassing(failure) && ++retries <= MAX_RETRIES) {
      isLoaded = false;
      watches = null;
      router.enter(this, null);
    } else {
      fail(explain(failure));
    }
  }

  void free() {
    program = null;
    result.close();
    memory.close();
    watchMemory.close();
    if (shared != null) {
      shared.close();
    }
  }

  @SuppressWarnings("ReferenceEquality") // equal watches may have been entered later
  private void refresh(Work work, long commitNumber, SessionEnvironment environment) {
    if (ended) {
      return; // before it could be cancelled
    }
    shared = shared == null ? client.programs.open(request) : shared;
    Program current = shared.lease(request, environment);
    try {
      if (current != program || watches == null) {
        adopt(current);
        sendWatches(current, environment);
      }
      if (work.watches == watches) {
        int knownTables = functionTables.size();
        publish(follow(work, current, environment), commitNumber);
        retries = 0;
        if (functionTables.size() > knownTables) {
          sendWatches(current, environment);
        }
      }
    } finally {
      current.dependencies().release();
    }
  }

  private void adopt(Program next) {
    if (program != null) {
      next.checkContinues(program);
    }
    program = next;
    values = request.values(next.parameters());
    isLoaded = false;
  }

  private void sendWatches(Program current, SessionEnvironment environment) {
    Set<Watch> needed = current.watches(environment, values);
    functionTables.forEach(oid -> needed.add(Watch.ofAll(oid)));
    if (!needed.equals(watches)) {
      watchMemory.resize((long) WATCH_BYTES * needed.size());
      watches = needed;
      isLoaded = false;
      router.enter(this, needed);
    }
  }

  private RowChanges follow(Work work, Program current, SessionEnvironment environment) {
    boolean isKnown =
        isLoaded && !work.needsReload && !(work.hasDefinitions && current.readsDefinitions());
    if (isKnown && work.changes.isEmpty()) {
      return new RowChanges();
    }
    RowChanges changes = isKnown && current.isIncremental() && functionTables.isEmpty()
        ? tryChange(work, current, environment)
        : null;
    if (changes != null) {
      result.apply(changes);
      return changes;
    }
    isLoaded = false;
    memory.close();
    changes = result.replace(rows -> {
      current.load(environment, values, memory, rows);
      memory.settle();
    });
    isLoaded = true;
    return changes;
  }

  /** Null if the query must be run again, which shows whether a failure is its own. */
  private @Nullable RowChanges tryChange(
      Work work, Program current, SessionEnvironment environment) {
    try {
      RowChanges changes = current.change(environment, values, memory, work.changes);
      memory.settle();
      return functionTables.isEmpty() ? changes : null;
    } catch (ReloadNeeded | BelfryException e) {
      environment.checkStatement();
      return null;
    }
  }

  private void publish(RowChanges changes, long commitNumber) {
    if (!changes.isEmpty() || !hasPublished) {
      hasPublished = true;
      request.publish(changes, commitNumber);
    }
  }

  private void noteNested(Dependencies plan, ReadTransaction transaction) {
    Refusals.checkPlan(plan);
    plan.tables()
        .forEach(
            use -> functionTables.add(transaction.oidOf(use.indexes().get(0).table())));
  }
}
