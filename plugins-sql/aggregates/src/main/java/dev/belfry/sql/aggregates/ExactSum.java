package dev.belfry.sql.aggregates;

import dev.belfry.api.Numeric;
import dev.belfry.api.NumericSum;
import org.jspecify.annotations.Nullable;

/** Adds up bigints and numerics without rounding. */
class ExactSum {
  final NumericSum sum = new NumericSum();

  public void add(long value) {
    sum.add(Numeric.of(value));
  }

  public void add(Numeric value) {
    sum.add(value);
  }

  public void merge(ExactSum other) {
    sum.addAll(other.sum);
  }

  public @Nullable Numeric result() {
    return sum.total();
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
      return sum.average();
    }
  }
}
