package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Finds a value's place in a histogram. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Buckets {
  private Buckets() {}

  @SqlFunction
  static int widthBucket(double value, double first, double last, int count) {
    check(
        count,
        Double.isNaN(value) || Double.isNaN(first) || Double.isNaN(last),
        Double.isFinite(first) && Double.isFinite(last),
        first == last);
    if (first < last ? value < first : value > first) {
      return 0;
    }
    if (first < last ? value >= last : value <= last) {
      return NumberCasts.toInt4(count + 1L);
    }
    double share = Double.isFinite(last - first)
        ? (value - first) / (last - first)
        : (value / 2 - first / 2) / (last / 2 - first / 2);
    return Math.min((int) (count * share), count - 1) + 1;
  }

  @SqlFunction
  static int widthBucket(Numeric value, Numeric first, Numeric last, int count) {
    check(
        count,
        value.isNaN() || first.isNaN() || last.isNaN(),
        first.isFinite() && last.isFinite(),
        first.equals(last));
    int direction = last.compareTo(first);
    if (value.compareTo(first) * direction < 0) {
      return 0;
    }
    if (value.compareTo(last) * direction >= 0) {
      return NumberCasts.toInt4(count + 1L);
    }
    BigDecimal start = first.toBigDecimal();
    return value
            .toBigDecimal()
            .subtract(start)
            .multiply(BigDecimal.valueOf(count))
            .divide(last.toBigDecimal().subtract(start), 0, RoundingMode.DOWN)
            .intValue()
        + 1;
  }

  private static void check(int count, boolean anyNaN, boolean finiteBounds, boolean equalBounds) {
    if (count <= 0 || anyNaN || !finiteBounds || equalBounds) {
      throw SqlError.BAD_BUCKETS.because(
          "width_bucket needs a number, two different finite bounds and a positive count");
    }
  }
}
