package dev.belfry.sql.windows;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;

/** Where a further row would stand among those of a group. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class HypotheticalRanks {
  private HypotheticalRanks() {}

  @SqlAggregate(kind = SqlAggregate.Kind.HYPOTHETICAL)
  static Rank rank() {
    return new Rank();
  }

  @SqlAggregate(kind = SqlAggregate.Kind.HYPOTHETICAL)
  static DenseRank denseRank() {
    return new DenseRank();
  }

  @SqlAggregate(kind = SqlAggregate.Kind.HYPOTHETICAL)
  static PercentRank percentRank() {
    return new PercentRank();
  }

  @SqlAggregate(kind = SqlAggregate.Kind.HYPOTHETICAL)
  static CumulativeShare cumeDist() {
    return new CumulativeShare();
  }

  static class Counts {
    long rows;
    long before;
    long groupsBefore;
    long peers;

    public void add(int sign, boolean isFirstPeer) {
      rows++;
      before += sign < 0 ? 1 : 0;
      groupsBefore += sign < 0 && isFirstPeer ? 1 : 0;
      peers += sign == 0 ? 1 : 0;
    }
  }

  static final class Rank extends Counts {
    public long result() {
      return before + 1;
    }
  }

  static final class DenseRank extends Counts {
    public long result() {
      return groupsBefore + 1;
    }
  }

  static final class PercentRank extends Counts {
    public double result() {
      return (double) before / Math.max(1, rows);
    }
  }

  static final class CumulativeShare extends Counts {
    public double result() {
      return (double) (before + peers + 1) / (rows + 1);
    }
  }
}
