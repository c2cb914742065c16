package dev.belfry.sql.windows;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.SqlWindowFunction;
import dev.belfry.sql.spi.WindowRows;

/** Where the current row stands. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Ranks {
  private Ranks() {}

  @SqlWindowFunction
  static long rowNumber(WindowRows rows) {
    return rows.current() + 1;
  }

  @SqlWindowFunction
  static long rank(WindowRows rows) {
    return rows.firstPeer() + 1;
  }

  @SqlWindowFunction
  static long denseRank(WindowRows rows) {
    return rows.peerGroup() + 1;
  }

  @SqlWindowFunction
  static double percentRank(WindowRows rows) {
    return (double) rows.firstPeer() / Math.max(1, rows.size() - 1);
  }

  @SqlWindowFunction
  static double cumeDist(WindowRows rows) {
    return (double) rows.endOfPeers() / rows.size();
  }

  /** The first row says how many buckets there are, and the first buckets take the odd rows. */
  @SqlWindowFunction
  static int ntile(WindowRows rows, int given) {
    int buckets = rows.argument(0, 0) instanceof Integer first ? first : given;
    if (buckets <= 0) {
      throw new BelfryException("22014", "ntile needs at least one bucket, not " + buckets);
    }
    long small = rows.size() / buckets;
    long large = rows.size() % buckets;
    long beyondLarge = rows.current() - large * (small + 1);
    return (int)
        (1 + (beyondLarge < 0 ? rows.current() / (small + 1) : large + beyondLarge / small));
  }
}
