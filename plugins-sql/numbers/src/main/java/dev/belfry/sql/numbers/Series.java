package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Iterator;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** {@code generate_series} of numbers. */
@SqlTraits(volatility = IMMUTABLE)
final class Series {
  private Series() {}

  @SqlTableFunction
  static Iterator<Integer> generateSeries(int first, int last) {
    return generateSeries(first, last, 1);
  }

  @SqlTableFunction
  static Iterator<Integer> generateSeries(int first, int last, int step) {
    return series(first, last, step, value -> (int) value);
  }

  @SqlTableFunction
  static Iterator<Long> generateSeries(long first, long last) {
    return generateSeries(first, last, 1);
  }

  @SqlTableFunction
  static Iterator<Long> generateSeries(long first, long last, long step) {
    return series(first, last, step, value -> value);
  }

  @SqlTableFunction
  static Iterator<Numeric> generateSeries(Numeric first, Numeric last) {
    return generateSeries(first, last, Numeric.of(1));
  }

  @SqlTableFunction
  static Iterator<Numeric> generateSeries(Numeric first, Numeric last, Numeric step) {
    double direction = NumericArithmetic.roughly(step);
    if (!first.isFinite() || !last.isFinite() || !step.isFinite() || direction == 0) {
      throw SqlError.BAD_PARAMETER.because(
          "generate_series needs finite bounds and a finite step that is not zero");
    }
    return Stream.iterate(
            first.toBigDecimal(),
            value -> value.compareTo(last.toBigDecimal()) * direction <= 0,
            value -> value.add(step.toBigDecimal()))
        .map(Numeric::of)
        .iterator();
  }

  private static <T> Iterator<T> series(long first, long last, long step, LongFunction<T> boxing) {
    if (step == 0) {
      throw SqlError.BAD_PARAMETER.because("the step of generate_series cannot be zero");
    }
    return new Iterator<>() {
      private long next = first;
      private boolean overflowed;

      @Override
      public boolean hasNext() {
        return !overflowed && (step > 0 ? next <= last : next >= last);
      }

      @Override
      public T next() {
        long value = next;
        next += step;
        overflowed = (next > value) != (step > 0);
        return boxing.apply(value);
      }
    };
  }
}
