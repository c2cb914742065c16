package dev.belfry.scan;

import dev.belfry.spi.index.Tree;

/**
 * A guess at a plan's size, from inner pages alone.
 *
 * @param entries the index entries that it will pick
 * @param descents the primitive scans that it will make
 */
record Estimate(long entries, long descents) {
  /** How many combinations of the leading lists' values are looked up. */
  private static final int SAMPLES = 8;

  /** Nothing is known of a column after a skipped one, so these shares are customary. */
  private static final double SHARE_PER_VALUE = 0.02;

  private static final double SHARE_PER_RANGE = 0.33;

  /** What a descent costs, in entries of a covering scan. */
  private static final int ENTRIES_PER_DESCENT = 150;

  static Estimate of(ScanPlan plan) {
    if (plan.isEmpty) {
      return new Estimate(0, 0);
    }
    Tree tree = plan.target.scannedTree();
    KeySet[] sets = plan.keySets;
    int lists = 0;
    double combinations = 1;
    for (; lists < sets.length && sets[lists].isList; lists++) {
      combinations *= sets[lists].points.length;
    }
    double entries = plan.targetsAreKeys && lists == sets.length
        ? combinations
        : combinations * averageEntries(plan, lists, (int) Math.min(combinations, SAMPLES));
    for (int column = lists + 1; column < sets.length; column++) {
      KeySet set = sets[column];
      if (set.isList) {
        entries *= Math.min(1, SHARE_PER_VALUE * set.points.length);
      } else if (set.low.length > 0 || set.high != KeyBound.TOP) {
        entries *= SHARE_PER_RANGE;
      }
    }
    long size = tree.size();
    return new Estimate((long) Math.min(Math.ceil(entries), (double) size), (long)
        Math.min(combinations, 1 + (double) size / ENTRIES_PER_DESCENT));
  }

  /** The work, in entries of a covering scan. */
  long cost(boolean visitsTable) {
    return entries + ENTRIES_PER_DESCENT * (descents + (visitsTable ? entries : 0));
  }

  /** The entries per combination of the first lists' values, within the next column's range. */
  private static double averageEntries(ScanPlan plan, int lists, int samples) {
    KeySet[] sets = plan.keySets;
    KeySet[] sample = new KeySet[Math.min(lists + 1, sets.length)];
    System.arraycopy(sets, 0, sample, 0, sample.length);
    long total = 0;
    for (int i = 0; i < samples; i++) {
      for (int column = 0; column < lists; column++) {
        byte[][] points = sets[column].points;
        int stratum = (i + 3 * column) % samples; // staggered, or every sample is on the diagonal
        byte[] point = points[(int) ((2L * stratum + 1) * points.length / (2L * samples))];
        sample[column] = KeySet.list(sets[column].part, new byte[][] {point});
      }
      total += plan.range
          .intersect(Odometer.nearEnd(sample, false), Odometer.nearEnd(sample, true))
          .estimate(plan.target.scannedTree());
    }
    return (double) total / samples;
  }
}
