package dev.belfry.sql.aggregates;

import dev.belfry.sql.spi.error.SqlError;
import org.jspecify.annotations.Nullable;

/** Adds up floats. */
class FloatSum {
  private double sum;
  long count;

  public void add(double value) {
    double next = count++ == 0 ? value : sum + value;
    if (Double.isInfinite(next) && Double.isFinite(sum) && Double.isFinite(value)) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(
          "the sum is out of range for type double precision");
    }
    sum = next;
  }

  public void merge(FloatSum other) {
    if (other.count > 0) {
      add(other.sum);
      count += other.count - 1;
    }
  }

  public @Nullable Double result() {
    return count == 0 ? null : sum;
  }

  /** The average of floats. */
  static final class Average extends FloatSum {
    @Override
    public @Nullable Double result() {
      Double total = super.result();
      return total == null ? null : total / (double) count;
    }
  }
}
