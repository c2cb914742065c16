package dev.belfry.sql.time;

import static dev.belfry.sql.spi.SqlAggregate.Kind.ORDERED_SET;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.Percentiles;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates of this bundle's types. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class TimeAggregates {
  private TimeAggregates() {}

  @SqlAggregate(forEach = {"interval", "time", "timetz"})
  static Extreme min(SqlType type) {
    return Extreme.smallest(type);
  }

  @SqlAggregate(forEach = {"interval", "time", "timetz"})
  static Extreme max(SqlType type) {
    return Extreme.largest(type);
  }

  @SqlAggregate
  static Total sum() {
    return new Total(false);
  }

  @SqlAggregate
  static Total avg() {
    return new Total(true);
  }

  @SqlAggregate(kind = ORDERED_SET, forEach = "interval")
  static Percentile percentileCont(SqlType type) {
    return new Percentile(Percentiles.of(type));
  }

  @SqlAggregate(value = "percentile_cont", kind = ORDERED_SET, forEach = "interval")
  static SeveralPercentiles severalPercentiles(SqlType type) {
    return new SeveralPercentiles(Percentiles.of(type));
  }

  private static Object between(Object lower, Object upper, double share) {
    return IntervalArithmetic.plus(
        (Interval) lower,
        IntervalArithmetic.times(
            IntervalArithmetic.minus((Interval) upper, (Interval) lower), share));
  }

  record Percentile(Percentiles set) {
    public void add(Object value, CallContext context) {
      set.add(value, context);
    }

    public @Nullable Object result(double fraction) {
      return set.continuous(fraction, TimeAggregates::between);
    }
  }

  record SeveralPercentiles(Percentiles set) {
    public void add(Object value, CallContext context) {
      set.add(value, context);
    }

    public @Nullable List<?> result(List<Double> fractions) {
      return set.each(fractions, fraction -> set.continuous(fraction, TimeAggregates::between));
    }
  }

  /** The sum of intervals, or their average. */
  static final class Total {
    private final boolean averages;
    private Interval sum = Interval.ZERO;
    private long count;

    Total(boolean averages) {
      this.averages = averages;
    }

    public void add(Interval span) {
      sum = IntervalArithmetic.plus(sum, span);
      count++;
    }

    public void merge(Total other) {
      sum = IntervalArithmetic.plus(sum, other.sum);
      count += other.count;
    }

    public @Nullable Interval result() {
      return count == 0 ? null : averages ? IntervalArithmetic.divide(sum, (double) count) : sum;
    }
  }
}
