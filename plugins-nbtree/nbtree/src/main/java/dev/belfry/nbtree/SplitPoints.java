package dev.belfry.nbtree;

import java.util.Arrays;

/** Chooses where to divide a {@link Run}, so that each piece fits a page. */
final class SplitPoints {
  /** A cut may move by this fraction of a piece's entries, to find a shorter separator. */
  private static final int LEEWAY_DIVISOR = 16;

  private final Run run;
  private int[] ends = new int[8];
  private int pieces;

  SplitPoints(Run run) {
    this.run = run;
  }

  int pieces() {
    return pieces;
  }

  int start(int piece) {
    return piece == 0 ? 0 : ends[piece - 1];
  }

  int end(int piece) {
    return ends[piece];
  }

  /** Makes this many pieces of about one size, or more if they do not fit. */
  void evenly(int wanted) {
    pieces = 0;
    divide(0, run.count(), wanted);
  }

  /** Makes the first piece as full as it can be without passing a cut. */
  void fillingFirstUpTo(int limit) {
    pieces = 0;
    int cut = run.fullPageEnd(0, limit);
    divide(0, cut, 1);
    divide(cut, run.count(), 1);
  }

  private void divide(int from, int to, int wanted) {
    if (to - from < 2 || (wanted == 1 && run.fits(from, to))) {
      if (pieces == ends.length) {
        ends = Arrays.copyOf(ends, 2 * pieces);
      }
      ends[pieces++] = to;
      return;
    }
    int parts = Math.max(2, wanted);
    int target = run.weight(from) + (run.weight(to) - run.weight(from)) / parts;
    int cut = from + 1;
    while (cut < to - 1 && run.weight(cut) < target) {
      cut++;
    }
    cut = shortestNear(cut, Math.min(cut - from, to - cut) / LEEWAY_DIVISOR);
    divide(from, cut, 1);
    divide(cut, to, parts - 1);
  }

  private int shortestNear(int cut, int leeway) {
    int best = cut;
    int shortest = run.boundaryLength(cut);
    for (int candidate = cut - leeway; candidate <= cut + leeway; candidate++) {
      int length = run.boundaryLength(candidate);
      if (length < shortest) {
        best = candidate;
        shortest = length;
      }
    }
    return best;
  }
}
