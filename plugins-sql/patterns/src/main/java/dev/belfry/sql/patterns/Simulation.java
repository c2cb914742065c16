package dev.belfry.sql.patterns;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.patterns.Automaton.Edge;
import dev.belfry.sql.patterns.Automaton.Part;
import dev.belfry.sql.spi.CallContext;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs an automaton over one text, in all the states that it can be in at once. */
final class Simulation {
  private static final int STEPS_PER_CHECK = 1 << 16;
  private static final CharSet WORD = CharSet.named("word");

  /** The arrays of a {@link Run}. */
  private static final int BYTES_PER_STATE = 6 * Integer.BYTES;

  private final Automaton automaton;
  private final String text;
  private final CallContext context;

  /** Looking around starts a run within a run, so there may be several. */
  private final Deque<Run> idleRuns = new ArrayDeque<>(2);

  private int steps;

  Simulation(Automaton automaton, String text, CallContext context) {
    this.automaton = automaton;
    this.text = text;
    this.context = context;
  }
  /**
   * The start and end of the first match from here on; with {@code any}, of whichever ends first.
   */
  int @Nullable [] search(int from, boolean any, CharSet firstCharacters) {
    Part whole = automaton.whole;
    Run run = begin(automaton.forward, whole.end());
    int[] best = null;
    for (int at = from; ; at = run.advance(at, true)) {
      if (best == null) {
        while (run.size == 0
            && !run.hasArrived()
            && at < text.length()
            && !firstCharacters.contains(text.codePointAt(at))) {
          at = text.offsetByCodePoints(at, 1);
          run.clear();
        }
        run.enter(whole.begin(), at, at);
      }
      if (run.hasArrived()) {
        best = new int[] {run.arrivedFrom, at};
        run.latestOrigin = whole.prefersShortest() ? best[0] - 1 : best[0];
      }
      if (at == text.length() || (best != null && (any || run.size == 0))) {
        idleRuns.push(run);
        return best;
      }
    }
  }
  /**
   * How far from {@code from} each place is at which a run from one state arrives in another. It
   * goes as far as {@code limit}, and along the edges or against them.
   */
  BitSet arrivals(int start, int goal, int from, int limit, boolean forward, boolean firstOnly) {
    Run run = begin(forward ? automaton.forward : automaton.backward, goal);
    BitSet distances = new BitSet();
    run.enter(start, from, from);
    for (int at = from; ; at = run.advance(at, forward)) {
      if (run.hasArrived()) {
        distances.set(Math.abs(at - from));
      }
      if (at == limit || run.size == 0 || (firstOnly && run.hasArrived())) {
        idleRuns.push(run);
        return distances;
      }
    }
  }

  private Run begin(List<@Nullable Edge> edges, int goal) {
    Run run = idleRuns.isEmpty() ? new Run() : idleRuns.pop();
    run.edges = edges;
    run.goal = goal;
    run.latestOrigin = Integer.MAX_VALUE;
    run.clear();
    return run;
  }

  private boolean holds(Part condition, int at) {
    if (condition.node() instanceof Node.LookAround look) {
      Part sought = condition.inner().get(0);
      BitSet found = look.ahead()
          ? arrivals(sought.begin(), sought.end(), at, text.length(), true, true)
          : arrivals(sought.end(), sought.begin(), at, 0, false, true);
      return found.isEmpty() == look.negated();
    }
    return switch ((Node.Anchor) condition.node()) {
      case TEXT_START -> at == 0;
      case TEXT_END -> at == text.length();
      case LINE_START -> at == 0 || text.charAt(at - 1) == '\n';
      case LINE_END -> at == text.length() || text.charAt(at) == '\n';
      case WORD_START -> !isWord(at - 1) && isWord(at);
      case WORD_END -> isWord(at - 1) && !isWord(at);
      case WORD_EDGE -> isWord(at - 1) != isWord(at);
      case NOT_WORD_EDGE -> isWord(at - 1) == isWord(at);
    };
  }

  private boolean isWord(int at) {
    return at >= 0 && at < text.length() && WORD.contains(text.charAt(at));
  }

  /**
   * The states that wait for a character, each with where its match began. They are in that order,
   * so of two ways into a state the one that began first is kept.
   */
  private final class Run {
    List<@Nullable Edge> edges = List.of();
    int goal;
    int size;
    int arrivedFrom;

    /** A match that began after this can no longer win. */
    int latestOrigin;

    private final int[] enteredIn;
    private final int[] pending;
    private int[] waiting;
    private int[] spare;
    private int generation;

    Run() {
      context.reserve((long) BYTES_PER_STATE * automaton.states());
      enteredIn = new int[automaton.states()];
      pending = new int[automaton.states()];
      waiting = new int[2 * automaton.states()];
      spare = new int[2 * automaton.states()];
    }

    void clear() {
      size = 0;
      arrivedFrom = -1;
      if (++generation == Integer.MAX_VALUE) {
        Arrays.fill(enteredIn, 0);
        generation = 1;
      }
    }

    boolean hasArrived() {
      return arrivedFrom >= 0;
    }
    /** Takes one character, and returns the place on its other side. */
    int advance(int at, boolean forward) {
      int point = forward ? text.codePointAt(at) : text.codePointBefore(at);
      int next = at + (forward ? 1 : -1) * Character.charCount(point);
      int[] before = waiting;
      int count = size;
      waiting = spare;
      spare = before;
      clear();
      for (int i = 0; i < count && before[i + 1] <= latestOrigin; i += 2) {
        Edge edge = requireNonNull(edges.get(before[i]));
        if (requireNonNull(edge.characters()).contains(point)) {
          enter(edge.target(), before[i + 1], next);
        }
      }
      return next;
    }
    /** Enters a state, and all that follow from it without a character. */
    void enter(int first, int origin, int at) {
      for (int count = visit(first, 0); count > 0; ) {
        int state = pending[--count];
        if (++steps % STEPS_PER_CHECK == 0) {
          context.checkStatement();
        }
        if (state == goal) {
          arrivedFrom = origin;
          continue;
        }
        for (Edge edge = edges.get(state); edge != null; edge = edge.sibling()) {
          Part condition = edge.condition();
          if (edge.characters() != null) {
            waiting[size++] = state;
            waiting[size++] = origin;
          } else if (condition == null || holds(condition, at)) {
            count = visit(edge.target(), count);
          }
        }
      }
    }

    private int visit(int state, int count) {
      if (enteredIn[state] == generation) {
        return count;
      }
      enteredIn[state] = generation;
      pending[count] = state;
      return count + 1;
    }
  }
}
