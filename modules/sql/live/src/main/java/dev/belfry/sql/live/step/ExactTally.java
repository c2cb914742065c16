package dev.belfry.sql.live.step;

import com.google.common.math.LongMath;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code sum} or {@code avg} of integers or numerics, with the very digits that a query gives. */
final class ExactTally implements Tally {

  /** What is made of the sum. */
  enum Kind {
    BIGINT_SUM,
    NUMERIC_SUM,
    AVERAGE
  }

  private final Kind kind;
  private long count;

  /** The sum is that of these two. Most values only ever touch the first. */
  private long small;

  private BigDecimal large = BigDecimal.ZERO;

  /** How many values have each scale, since the largest is the sum's. Null for integers. */
  private @Nullable TreeMap<Integer, Long> scales;

  private long nans;
  private long positiveInfinities;
  private long negativeInfinities;

  ExactTally(Kind kind) {
    this.kind = kind;
  }

  @Override
  public void add(Object value, long weight, Pass pass) {
    count += weight;
    if (!(value instanceof Numeric number)) {
      addInteger(((Number) value).longValue(), weight);
    } else if (number.isFinite()) {
      BigDecimal digits = number.toBigDecimal();
      large = large.add(weight == 1 ? digits : digits.multiply(BigDecimal.valueOf(weight)));
      scales = scales == null ? new TreeMap<>() : scales;
      scales.merge(Math.max(0, digits.scale()), weight, Delta::sum);
    } else if (number.isNaN()) {
      nans += weight;
    } else if (number.doubleValue() > 0) {
      positiveInfinities += weight;
    } else {
      negativeInfinities += weight;
    }
  }

  @Override
  public @Nullable Object result(Key group, Pass pass) {
    if (count == 0) {
      return null;
    } else if (nans > 0 || (positiveInfinities > 0 && negativeInfinities > 0)) {
      return Numeric.NAN;
    } else if (positiveInfinities > 0 || negativeInfinities > 0) {
      return positiveInfinities > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }
    large = large.setScale(scales == null ? 0 : scales.lastKey(), RoundingMode.UNNECESSARY);
    BigDecimal sum = large.add(BigDecimal.valueOf(small));
    return switch (kind) {
      case BIGINT_SUM -> asBigint(sum);
      case NUMERIC_SUM -> Numeric.of(sum);
      case AVERAGE -> Numeric.of(sum).dividedBy(Numeric.of(count));
    };
  }

  private void addInteger(long value, long weight) {
    long product = LongMath.saturatedMultiply(value, weight);
    long sum = LongMath.saturatedAdd(small, product);
    if (isSaturated(product) || isSaturated(sum)) {
      large = large.add(BigDecimal.valueOf(value).multiply(BigDecimal.valueOf(weight)));
    } else {
      small = sum;
    }
  }

  private static boolean isSaturated(long value) {
    return value == Long.MAX_VALUE || value == Long.MIN_VALUE;
  }

  private static Long asBigint(BigDecimal sum) {
    try {
      return sum.longValueExact();
    } catch (ArithmeticException overflow) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the sum is out of range for type bigint");
    }
  }
}
