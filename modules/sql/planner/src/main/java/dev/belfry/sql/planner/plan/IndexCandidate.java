package dev.belfry.sql.planner.plan;

import com.google.common.primitives.Longs;
import dev.belfry.api.Index;
import java.util.List;

/**
 * One way to scan a table. Costs are in index entries.
 *
 * @param isOrdered whether it gives the rows in the order wanted
 * @param isCovering whether the index has every column that is read
 */
public record IndexCandidate(
    Index index, boolean isBackward, boolean isOrdered, boolean isCovering) {
  /** A look-up in the table misses the processor's caches, where a scan streams. */
  private static final double COST_PER_TABLE_VISIT = 30;

  private static final double COST_PER_SORTED_ROW = 30;

  /** Favours the narrower entries of a secondary index where nothing else decides. */
  private static final double COST_PER_PRIMARY_ENTRY = 1.2;

  /**
   * The position of the cheapest.
   *
   * @param entries how many each would read for this run's values
   * @param wanted how many rows are likely to be read, if they come in order
   */
  public static int cheapest(List<IndexCandidate> candidates, long[] entries, long wanted) {
    long matches = Longs.min(entries);
    long fewestInOrder = Long.MAX_VALUE;
    for (int i = 0; i < entries.length; i++) {
      fewestInOrder =
          Math.min(fewestInOrder, candidates.get(i).isOrdered ? entries[i] : Long.MAX_VALUE);
    }
    int best = 0;
    for (int i = 1; i < entries.length; i++) {
      if (candidates.get(i).cost(entries[i], matches, fewestInOrder, wanted)
          < candidates.get(best).cost(entries[best], matches, fewestInOrder, wanted)) {
        best = i;
      }
    }
    return best;
  }

  /**
   * The entries that another ordered index would spare are taken to come first, as the finished
   * jobs of a queue do.
   */
  private double cost(long entries, long matches, long fewestInOrder, long wanted) {
    double perEntry = index.isPrimary() ? COST_PER_PRIMARY_ENTRY : 1;
    double reading = entries * (isCovering ? perEntry : COST_PER_TABLE_VISIT);
    if (!isOrdered) {
      return reading + matches * COST_PER_SORTED_ROW;
    }
    double passedFirst = (double) (entries - fewestInOrder) / Math.max(1, entries);
    return reading * Math.min(1, passedFirst + (double) wanted / Math.max(1, matches));
  }
}
