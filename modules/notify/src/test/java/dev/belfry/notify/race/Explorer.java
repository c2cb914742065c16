package dev.belfry.notify.race;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * A model checker. It runs, depth first, every schedule of a scenario that takes the turn from an
 * actor that could go on at most a given number of times. Memory is sequentially consistent.
 *
 * <p>Switching matters only at a variable that one actor writes and another touches. Those are
 * learnt on the way, and the search starts again whenever it has met a new one.
 */
public final class Explorer {
  private final int maxPreemptions;
  private final Map<String, Use> uses = new HashMap<>();
  private final List<Choice> path = new ArrayList<>();
  private int depth;
  private int preemptions;

  private Explorer(int maxPreemptions) {
    this.maxPreemptions = maxPreemptions;
  }

  /** Returns how many schedules there are, or fails with the first bad one. */
  public static int explore(int maxPreemptions, Consumer<Race> scenario) {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      return new Explorer(maxPreemptions).search(scenario, threads);
    } finally {
      threads.shutdownNow();
    }
  }

  private int search(Consumer<Race> scenario, ExecutorService threads) {
    for (int schedules = 1; ; schedules++) {
      depth = 0;
      preemptions = 0;
      Race race = new Race(this, threads);
      scenario.accept(race);
      Throwable failure = race.run();
      if (failure != null) {
        throw new AssertionError(
            "%s%nin schedule %d:%n%s".formatted(failure.getMessage(), schedules, race.trace()),
            failure);
      }
      if (learn()) {
        path.clear();
        schedules = 0;
      } else if (!backtrack()) {
        return schedules;
      }
    }
  }

  /** Picks one of the ready actors. If the running one can go on, it is number 0. */
  int choose(int ready, boolean canGoOn) {
    if (ready == 1 || (canGoOn && preemptions == maxPreemptions)) {
      return 0;
    }
    if (depth == path.size()) {
      path.add(new Choice(0, ready));
    }
    Choice choice = path.get(depth++);
    if (choice.options != ready) {
      throw new AssertionError("the scenario is not deterministic");
    }
    if (canGoOn && choice.taken > 0) {
      preemptions++;
    }
    return choice.taken;
  }

  boolean isContended(String variable, int actor, boolean writes) {
    Use use = uses.computeIfAbsent(variable, unused -> new Use());
    use.actors |= 1L << actor;
    use.written |= writes;
    return use.contended;
  }

  private boolean learn() {
    boolean learnt = false;
    for (Use use : uses.values()) {
      if (!use.contended && use.written && Long.bitCount(use.actors) > 1) {
        use.contended = true;
        learnt = true;
      }
    }
    return learnt;
  }

  private boolean backtrack() {
    while (!path.isEmpty()) {
      Choice last = path.remove(path.size() - 1);
      if (last.taken + 1 < last.options) {
        return path.add(new Choice(last.taken + 1, last.options));
      }
    }
    return false;
  }

  private record Choice(int taken, int options) {}

  private static final class Use {
    long actors;
    boolean written;
    boolean contended;
  }
}
