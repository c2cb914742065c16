package dev.belfry.notify.race;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/**
 * One schedule of one scenario. Its actors are real threads, of which only one runs at a time, and
 * the {@link Explorer} says which at each switch point. Locks and waits exist only here, so an
 * actor that can never go on is reported at once. No wait times out.
 */
public final class Race {
  private static final ThreadLocal<Actor> CURRENT = new ThreadLocal<>();

  /** Far more than any scenario needs, so that passing it means a livelock. */
  private static final int MAX_STEPS = 20_000;

  private final Explorer explorer;
  private final Executor threads;
  private final List<Actor> actors = new ArrayList<>();
  private final IdentityHashMap<Object, List<Actor>> holds = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Runnable> invariants = new IdentityHashMap<>();
  private final List<Runnable> finalChecks = new ArrayList<>();
  private final List<String> trace = new ArrayList<>();
  private final CompletableFuture<Throwable> outcome = new CompletableFuture<>();
  private int steps;

  Race(Explorer explorer, Executor threads) {
    this.explorer = explorer;
    this.threads = threads;
  }

  /** Adds an actor, before or during the race. */
  public void start(String name, Runnable body) {
    actors.add(new Actor(name, body));
  }

  /** Checks an invariant whenever an actor has given up this lock. */
  public void afterUnlocking(Object lock, Runnable invariant) {
    invariants.put(lock, invariant);
  }

  /** Runs a check once every actor has finished. */
  public void atEnd(Runnable check) {
    finalChecks.add(check);
  }

  /** The actor on this thread; null during set-up and checks, and once the race has failed. */
  static Actor actor() {
    Actor actor = CURRENT.get();
    return actor == null || actor.race().outcome.isDone() ? null : actor;
  }

  /** Returns why the schedule failed, or null. */
  Throwable run() {
    resume(choose(null));
    Throwable failure = outcome.join();
    if (failure == null) {
      try {
        finalChecks.forEach(Runnable::run);
      } catch (RuntimeException | AssertionError e) {
        return e;
      }
    }
    return failure;
  }

  /** Where each actor was switched away from. */
  String trace() {
    return String.join("\n", trace);
  }

  private Actor choose(Actor running) {
    List<Actor> ready = new ArrayList<>();
    for (Actor actor : actors) {
      if (actor.isReady()) {
        ready.add(actor == running ? 0 : ready.size(), actor);
      }
    }
    if (ready.isEmpty()) {
      List<String> stuck = actors.stream()
          .filter(actor -> !actor.finished)
          .map(actor -> actor.name)
          .toList();
      outcome.complete(stuck.isEmpty() ? null : new AssertionError(stuck + " would wait for ever"));
      return null;
    }
    return ready.get(explorer.choose(ready.size(), ready.get(0) == running));
  }

  private void resume(Actor next) {
    if (next != null && next.begun) {
      next.turn.release();
    } else if (next != null) {
      next.begun = true;
      threads.execute(next::act);
    }
  }

  /** One thread of the scenario. */
  final class Actor {
    private final int number = actors.size();
    private final String name;
    private final Runnable body;
    private final Semaphore turn = new Semaphore(0);
    private boolean begun;
    private boolean finished;
    private Object wantedLock;
    private Object awaitedMonitor;

    private Actor(String name, Runnable body) {
      this.name = name;
      this.body = body;
    }

    void access(String variable, boolean writes) {
      if (++steps > MAX_STEPS) {
        outcome.complete(new AssertionError(name + " spins at " + variable));
        throw new IllegalStateException("the race is over");
      }
      if (explorer.isContended(variable, number, writes)) {
        offerTurn(variable);
      }
    }

    void lock(Object lock) {
      access(lock.getClass().getName(), true);
      acquire(lock);
    }

    boolean tryLock(Object lock) {
      access(lock.getClass().getName(), true);
      return canTake(lock) && holdsOf(lock).add(this);
    }

    void unlock(Object lock) {
      holdsOf(lock).remove(this);
      Runnable invariant = invariants.get(lock);
      if (invariant != null && holdsOf(lock).isEmpty()) {
        CURRENT.remove();
        try {
          invariant.run();
        } catch (AssertionError e) {
          outcome.complete(e); // The code under test might swallow it.
        } finally {
          CURRENT.set(this);
        }
      }
    }

    void await(Object monitor) {
      int depth = holdsOf(monitor).size();
      holdsOf(monitor).clear();
      awaitedMonitor = monitor;
      offerTurn("a wait");
      for (int i = 0; i < depth; i++) {
        acquire(monitor);
      }
    }

    void wakeAll(Object monitor) {
      for (Actor actor : actors) {
        if (actor.awaitedMonitor == monitor) {
          actor.awaitedMonitor = null;
        }
      }
    }

    private Race race() {
      return Race.this;
    }

    private void act() {
      CURRENT.set(this);
      try {
        body.run();
        finished = true;
        if (!outcome.isDone()) {
          trace.add(name + " runs to its end");
          resume(choose(null));
        }
      } catch (RuntimeException | Error e) {
        outcome.complete(e);
      } finally {
        CURRENT.remove();
      }
    }

    private void acquire(Object lock) {
      if (!canTake(lock)) {
        wantedLock = lock;
        offerTurn("a held lock");
        wantedLock = null;
      }
      holdsOf(lock).add(this);
    }

    private void offerTurn(String place) {
      Actor next = choose(this);
      if (next != this) {
        trace.add(name + " runs up to " + place);
        resume(next);
        try {
          turn.acquire();
        } catch (InterruptedException e) {
          throw new IllegalStateException("the race is over", e);
        }
      }
    }

    private boolean isReady() {
      return !finished && awaitedMonitor == null && (wantedLock == null || canTake(wantedLock));
    }

    private boolean canTake(Object lock) {
      return holdsOf(lock).isEmpty() || holdsOf(lock).get(0) == this;
    }

    private List<Actor> holdsOf(Object lock) {
      return holds.computeIfAbsent(lock, unused -> new ArrayList<>());
    }
  }
}
