package dev.belfry.sql.aggregates;

import dev.belfry.sql.spi.error.SqlError;
import org.jspecify.annotations.Nullable;

/** Adds up small integers, whose sum is a bigint. */
final class IntegerSum {
  private long sum;
  private boolean any;

  public void add(short value) {
    increase(value);
  }

  public void add(int value) {
    increase(value);
  }

  public void merge(IntegerSum other) {
    if (other.any) {
      increase(other.sum);
    }
  }

  public @Nullable Long result() {
    return any ? sum : null;
  }

  private void increase(long amount) {
    try {
      sum = Math.addExact(sum, amount);
    } catch (ArithmeticException overflow) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the sum is out of range for type bigint");
    }
    any = true;
  }
}
