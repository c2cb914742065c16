package dev.belfry.api;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Adds up {@link Numeric}s without rounding, and for most without an object. For one thread at a
 * time.
 */
public final class NumericSum {
  /** Below this, adding any small value cannot overflow. */
  private static final long CARRY_AT = Long.MAX_VALUE / 2;

  /** The finite values add up to both of these. */
  private BigDecimal carried = BigDecimal.ZERO;

  private long digits;
  private int scale;

  /** The sum of the infinities and NaNs, which add up as those of doubles do. */
  private double special;

  private long count;

  /** A sum of nothing. */
  public NumericSum() {}

  /** Adds a value. */
  public void add(Numeric value) {
    count++;
    if (value.isSmall() && (value.scale() > scale || Math.abs(digits) > CARRY_AT)) {
      carried = digits == 0 ? carried : finite();
      digits = 0;
      scale = Math.max(scale, value.scale());
    }
    if (value.fits(scale)) {
      digits += value.digitsAt(scale);
    } else if (value.isFinite()) {
      carried = carried.add(value.toBigDecimal());
    } else {
      special += value.doubleValue();
    }
  }

  /** Adds all that another sum has. */
  public void addAll(NumericSum other) {
    carried = carried.add(other.finite());
    special += other.special;
    count += other.count;
  }

  /** The sum, at the largest of the values' scales; null if there are none. */
  public @Nullable Numeric total() {
    if (special == 0) {
      if (count == 0) {
        return null;
      }
      return carried.signum() == 0 && carried.scale() <= scale
          ? Numeric.of(digits, scale)
          : Numeric.of(finite());
    }
    Numeric infinity = special > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    return Double.isNaN(special) ? Numeric.NAN : infinity;
  }

  /** The average, at the scale of {@link Numeric#dividedBy}; null if there are no values. */
  public @Nullable Numeric average() {
    Numeric total = total();
    return total == null || !total.isFinite() ? total : total.dividedBy(Numeric.of(count));
  }

  private BigDecimal finite() {
    return digits == 0 && scale == 0 ? carried : carried.add(BigDecimal.valueOf(digits, scale));
  }
}
