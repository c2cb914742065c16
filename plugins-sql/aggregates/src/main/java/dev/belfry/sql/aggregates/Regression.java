package dev.belfry.sql.aggregates;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statistics of pairs of a dependent value y and an independent one x. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Regression {
  private Regression() {}

  @SqlAggregate
  static Pairs regrCount() {
    return new Pairs();
  }

  @SqlAggregate
  static Statistic regrAvgx() {
    return new Statistic(m -> m.sumX / m.count);
  }

  @SqlAggregate
  static Statistic regrAvgy() {
    return new Statistic(m -> m.sumY / m.count);
  }

  @SqlAggregate
  static Statistic regrSxx() {
    return new Statistic(m -> m.xx);
  }

  @SqlAggregate
  static Statistic regrSyy() {
    return new Statistic(m -> m.yy);
  }

  @SqlAggregate
  static Statistic regrSxy() {
    return new Statistic(m -> m.xy);
  }

  @SqlAggregate
  static Statistic regrSlope() {
    return new Statistic(m -> m.xx == 0 ? null : m.xy / m.xx);
  }

  @SqlAggregate
  static Statistic regrIntercept() {
    return new Statistic(m -> m.xx == 0 ? null : (m.sumY - m.sumX * m.xy / m.xx) / m.count);
  }

  @SqlAggregate
  static Statistic regrR2() {
    return new Statistic(m -> m.xx == 0 ? null : m.yy == 0 ? 1 : m.xy * m.xy / (m.xx * m.yy));
  }

  @SqlAggregate
  static Statistic corr() {
    return new Statistic(m -> m.xx == 0 || m.yy == 0 ? null : m.xy / Math.sqrt(m.xx * m.yy));
  }

  @SqlAggregate
  static Statistic covarPop() {
    return new Statistic(m -> m.xy / m.count);
  }

  @SqlAggregate
  static Statistic covarSamp() {
    return new Statistic(m -> m.count < 2 ? null : m.xy / (m.count - 1));
  }

  static final class Statistic {
    private final Moments moments = new Moments();
    private final Function<Moments, @Nullable Double> formula;

    Statistic(Function<Moments, @Nullable Double> formula) {
      this.formula = formula;
    }

    public void add(double y, double x) {
      moments.add(y, x);
    }

    public void merge(Statistic other) {
      moments.merge(other.moments);
    }

    public @Nullable Double result() {
      return moments.count == 0 ? null : formula.apply(moments);
    }
  }

  static final class Pairs {
    private long count;

    public void add(double y, double x) {
      count++;
    }

    public void merge(Pairs other) {
      count += other.count;
    }

    public long result() {
      return count;
    }
  }
}
