package dev.belfry.sql.patterns;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.belfry.sql.patterns.Automaton.Part;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Shares a match among the groups of its expression. From left to right each part takes what it
 * prefers of whatever leaves a match for the rest. Only a back reference can make that fail.
 */
final class Dissection {
  private final Simulation simulation;
  private final String text;
  private final boolean anyCase;

  /** The start and end of each group; -1 for one that has matched nothing. */
  private final int[] bounds;

  Dissection(Simulation simulation, String text, boolean anyCase, int[] bounds) {
    this.simulation = simulation;
    this.text = text;
    this.anyCase = anyCase;
    this.bounds = bounds;
  }
  /** Dissects a text that the part's automaton is known to match. */
  boolean dissect(Part part, int from, int to) {
    if (part.isPlain()) {
      return true;
    }
    if (part.node() instanceof Node.BackReference reference) {
      return repeats(reference.number(), from, to);
    }
    if (part.node() instanceof Node.Group group) {
      boolean matches = dissect(part.inner().get(0), from, to);
      bounds[2 * group.number()] = matches ? from : -1;
      bounds[2 * group.number() + 1] = matches ? to : -1;
      return matches;
    }
    if (part.node() instanceof Node.Choice) {
      for (Part branch : part.inner()) {
        if (lengths(branch, from, to).get(to - from) && dissect(branch, from, to)) {
          return true;
        }
        forget(branch);
      }
      return false;
    }
    return part.node() instanceof Node.Repeat repeat
        ? dissectRounds(repeat, part.inner().get(0), from, to)
        : dissectSequence(part, from, to);
  }

  private boolean dissectSequence(Part sequence, int from, int to) {
    List<Part> items = sequence.inner();
    int[] cuts = new int[items.size() + 1];
    Arrays.fill(cuts, -1);
    cuts[0] = from;
    int item = 0;
    while (item >= 0 && item < items.size()) {
      Part part = items.get(item);
      BitSet lengths = lengths(part, cuts[item], to);
      BitSet rests = simulation.arrivals(sequence.end(), part.end(), to, cuts[item], false, false);
      int cut = cuts[item + 1];
      do {
        forget(part);
        cut = nextCut(part, lengths, cuts[item], cut);
      } while (cut >= 0 && !(rests.get(to - cut) && dissect(part, cuts[item], cut)));
      cuts[item + 1] = cut;
      item += cut < 0 ? -1 : 1;
    }
    return item >= 0;
  }
  /** A round is empty only if the whole is, or if the least number of rounds needs that. */
  private boolean dissectRounds(Node.Repeat repeat, Part body, int from, int to) {
    if (body.node() instanceof Node.BackReference reference && bounds[2 * reference.number()] < 0) {
      return false;
    }
    if (from == to) {
      boolean tries = repeat.min() > 0 || !body.prefersShortest();
      return (tries && lengths(body, from, to).get(0) && dissect(body, from, to))
          || repeat.min() == 0;
    }
    // Where the count of rounds no longer matters, a place that has failed once always will.
    BitSet deadEnds = new BitSet();
    int[] cuts = {from, -1};
    int rounds = 0;
    while (rounds >= 0 && (cuts[rounds] < to || rounds < repeat.min())) {
      int start = cuts[rounds];
      int cut = cuts[rounds + 1];
      BitSet lengths = rounds < repeat.max() ? lengths(body, start, to) : new BitSet();
      lengths.set(0, lengths.get(0) && rounds < repeat.min());
      do {
        forget(body);
        cut = nextCut(body, lengths, start, cut);
      } while (cut >= 0 && (deadEnds.get(cut - from) || !dissect(body, start, cut)));
      if (cut < 0) {
        deadEnds.set(start - from, repeat.max() == Node.Repeat.UNBOUNDED && rounds >= repeat.min());
        rounds--;
      } else {
        cuts = Ints.ensureCapacity(cuts, rounds + 3, rounds);
        cuts[++rounds] = cut;
        cuts[rounds + 1] = -1;
      }
    }
    return rounds >= 0;
  }
  /**
   * Where a part ends by its next best choice after {@code last}; -1 stands for none, in and out.
   */
  static int nextCut(Part part, BitSet lengths, int start, int last) {
    int length = part.prefersShortest()
        ? lengths.nextSetBit(last < 0 ? 0 : last - start + 1)
        : lengths.previousSetBit(last < 0 ? lengths.length() : last - start - 1);
    return length < 0 ? -1 : start + length;
  }

  BitSet lengths(Part part, int from, int limit) {
    return simulation.arrivals(part.begin(), part.end(), from, limit, true, false);
  }

  void forget(Part part) {
    if (part.node() instanceof Node.Group group) {
      Arrays.fill(bounds, 2 * group.number(), 2 * group.number() + 2, -1);
    }
    part.inner().forEach(this::forget);
  }

  private boolean repeats(int group, int from, int to) {
    int start = bounds[2 * group];
    if (start < 0 || bounds[2 * group + 1] - start != to - from) {
      return false;
    }
    return anyCase
        ? Ascii.equalsIgnoreCase(text.substring(start, start + to - from), text.substring(from, to))
        : text.regionMatches(start, text, from, to - from);
  }
}
