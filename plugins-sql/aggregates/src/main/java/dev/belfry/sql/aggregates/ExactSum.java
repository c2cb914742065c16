package dev.belfry.sql.aggregates;

import dev.belfry.api.Numeric;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Adds up bigints and numerics without rounding. */
class ExactSum {
  private BigDecimal finite = BigDecimal.ZERO;

  /** The sum of the infinities and NaNs, which add up as floats do. */
  private double special;

  long count;

  public void add(long value) {
    finite = finite.add(BigDecimal.valueOf(value));
    count++;
  }

  public void add(Numeric value) {
    if (value.isFinite()) {
      finite = finite.add(value.toBigDecimal());
    } else {
      special += value.doubleValue();
    }
    count++;
  }

  public void merge(ExactSum other) {
    finite = finite.add(other.finite);
    special += other.special;
    count += other.count;
  }

  public @Nullable Numeric result() {
    if (special == 0) {
      return count == 0 ? null : Numeric.of(finite);
    }
    Numeric infinity = special > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    return Double.isNaN(special) ? Numeric.NAN : infinity;
  }

  /** The average of any integers or numerics. */
  static final class Average extends ExactSum {
    public void add(short value) {
      add((long) value);
    }

    public void add(int value) {
      add((long) value);
    }

    @Override
    public @Nullable Numeric result() {
      Numeric sum = super.result();
      return sum == null || !sum.isFinite() ? sum : sum.dividedBy(Numeric.of(count));
    }
  }
}
