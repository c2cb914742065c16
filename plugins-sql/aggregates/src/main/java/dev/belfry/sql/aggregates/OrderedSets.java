package dev.belfry.sql.aggregates;

import static dev.belfry.sql.spi.SqlAggregate.Kind.ORDERED_SET;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Percentiles;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates that are called WITHIN GROUP. */
@SqlTraits(volatility = IMMUTABLE)
final class OrderedSets {
  private OrderedSets() {}

  @SqlAggregate(kind = ORDERED_SET)
  static Discrete percentileDisc(SqlType type) {
    return new Discrete(Percentiles.of(type));
  }

  @SqlAggregate(value = "percentile_disc", kind = ORDERED_SET)
  static SeveralDiscrete severalDiscrete(SqlType type) {
    return new SeveralDiscrete(Percentiles.of(type));
  }

  @SqlAggregate(kind = ORDERED_SET, forEach = "float8")
  static Continuous percentileCont(SqlType type) {
    return new Continuous(Percentiles.of(type));
  }

  @SqlAggregate(value = "percentile_cont", kind = ORDERED_SET, forEach = "float8")
  static SeveralContinuous severalContinuous(SqlType type) {
    return new SeveralContinuous(Percentiles.of(type));
  }

  @SqlAggregate(kind = ORDERED_SET)
  static Mode mode(SqlType type) {
    return new Mode(type.requireOrder());
  }

  private static Object between(Object lower, Object upper, double share) {
    return (Double) lower + share * ((Double) upper - (Double) lower);
  }

  record Discrete(Percentiles set) {
    public void add(Object value, CallContext context) {
      set.add(value, context);
    }

    public @Nullable Object result(double fraction) {
      return set.discrete(fraction);
    }
  }

  record SeveralDiscrete(Percentiles set) {
    public void add(Object value, CallContext context) {
      set.add(value, context);
    }

    public @Nullable List<?> result(List<Double> fractions) {
      return set.each(fractions, set::discrete);
    }
  }

  record Continuous(Percentiles set) {
    public void add(Object value, CallContext context) {
      set.add(value, context);
    }

    public @Nullable Object result(double fraction) {
      return set.continuous(fraction, OrderedSets::between);
    }
  }

  record SeveralContinuous(Percentiles set) {
    public void add(Object value, CallContext context) {
      set.add(value, context);
    }

    public @Nullable List<?> result(List<Double> fractions) {
      return set.each(fractions, fraction -> set.continuous(fraction, OrderedSets::between));
    }
  }

  /** The value of the first of the longest runs. */
  static final class Mode {
    private final Comparator<Object> order;
    private @Nullable Object current;
    private @Nullable Object best;
    private long run;
    private long bestRun;

    Mode(Comparator<Object> order) {
      this.order = order;
    }

    public void add(Object value) {
      if (current == null || order.compare(current, value) != 0) {
        current = value;
        run = 0;
      }
      if (++run > bestRun) {
        best = current;
        bestRun = run;
      }
    }

    public @Nullable Object result() {
      return best;
    }
  }
}
