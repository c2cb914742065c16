package dev.belfry.sql.aggregates;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Variance and standard deviation: exact for integers and numerics, and in double precision for
 * floats.
 */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Variances {
  /** How many degrees of freedom the mean takes. */
  private static final int POPULATION = 0;

  private static final int SAMPLE = 1;

  private Variances() {}

  @SqlAggregate
  static Exact varPop() {
    return new Exact(POPULATION, false);
  }

  @SqlAggregate({"var_samp", "variance"})
  static Exact varSamp() {
    return new Exact(SAMPLE, false);
  }

  @SqlAggregate
  static Exact stddevPop() {
    return new Exact(POPULATION, true);
  }

  @SqlAggregate({"stddev_samp", "stddev"})
  static Exact stddevSamp() {
    return new Exact(SAMPLE, true);
  }

  @SqlAggregate("var_pop")
  static OfFloats varPopOfFloats() {
    return new OfFloats(POPULATION, false);
  }

  @SqlAggregate({"var_samp", "variance"})
  static OfFloats varSampOfFloats() {
    return new OfFloats(SAMPLE, false);
  }

  @SqlAggregate("stddev_pop")
  static OfFloats stddevPopOfFloats() {
    return new OfFloats(POPULATION, true);
  }

  @SqlAggregate({"stddev_samp", "stddev"})
  static OfFloats stddevSampOfFloats() {
    return new OfFloats(SAMPLE, true);
  }

  static final class OfFloats {
    private final Moments moments = new Moments();
    private final int taken;
    private final boolean root;

    OfFloats(int taken, boolean root) {
      this.taken = taken;
      this.root = root;
    }

    public void add(double value) {
      moments.add(0, value);
    }

    public void merge(OfFloats other) {
      moments.merge(other.moments);
    }

    public @Nullable Double result() {
      double variance = moments.xx / (moments.count - taken);
      return moments.count <= taken ? null : root ? Math.sqrt(variance) : variance;
    }
  }

  static final class Exact {
    private final int taken;
    private final boolean root;
    private BigDecimal sum = BigDecimal.ZERO;
    private BigDecimal squares = BigDecimal.ZERO;
    private long count;
    private boolean undefined;

    Exact(int taken, boolean root) {
      this.taken = taken;
      this.root = root;
    }

    public void add(short value) {
      add(Numeric.of(value));
    }

    public void add(int value) {
      add(Numeric.of(value));
    }

    public void add(long value) {
      add(Numeric.of(value));
    }

    public void add(Numeric value) {
      count++;
      undefined |= !value.isFinite();
      if (!undefined) {
        sum = sum.add(value.toBigDecimal());
        squares = squares.add(value.toBigDecimal().pow(2));
      }
    }

    public void merge(Exact other) {
      count += other.count;
      undefined |= other.undefined;
      sum = sum.add(other.sum);
      squares = squares.add(other.squares);
    }

    public @Nullable Numeric result() {
      if (count <= taken || undefined) {
        return count <= taken ? null : Numeric.NAN;
      }
      BigDecimal n = BigDecimal.valueOf(count);
      BigDecimal spread = squares.multiply(n).subtract(sum.pow(2));
      if (spread.signum() == 0) {
        return Numeric.of(0);
      }
      Numeric variance = Numeric.of(
              spread.setScale(Math.min(spread.scale(), Numeric.MAX_SCALE), RoundingMode.DOWN))
          .dividedBy(Numeric.of(n.multiply(BigDecimal.valueOf(count - taken))));
      if (!root) {
        return variance;
      }
      int scale = variance.toBigDecimal().scale();
      BigInteger scaled =
          variance.toBigDecimal().movePointRight(2 * (scale + 1)).toBigInteger();
      return Numeric.of(
          new BigDecimal(scaled.sqrt(), scale + 1).setScale(scale, RoundingMode.HALF_UP));
    }
  }
}
