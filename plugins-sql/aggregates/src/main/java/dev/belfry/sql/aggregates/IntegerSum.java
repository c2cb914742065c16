package dev.belfry.sql.aggregates;

import dev.belfry.sql.spi.error.SqlError;
import org.jspecify.annotations.Nullable;

/** Adds up small integers, whose sum is a bigint. */
final class IntegerSum {
  private long sum;
  private boolean any;

  public void add(short value) {
    add((int) value);
  }

  public void add(int value) {
    try {
      sum = Math.addExact(sum, value);
    } catch (ArithmeticException overflow) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the sum is out of range for type bigint");
    }
    any = true;
  }

  public @Nullable Long result() {
    return any ? sum : null;
  }
}
