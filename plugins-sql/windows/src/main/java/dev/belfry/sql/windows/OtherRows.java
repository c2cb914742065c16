package dev.belfry.sql.windows;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.SqlWindowFunction;
import dev.belfry.sql.spi.WindowRows;
import org.jspecify.annotations.Nullable;

/** The value that another row has. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class OtherRows {
  private OtherRows() {}

  @SqlWindowFunction
  static @Nullable Object lag(WindowRows rows, @Nullable Object value) {
    return lag(rows, value, 1, null);
  }

  @SqlWindowFunction
  static @Nullable Object lag(WindowRows rows, @Nullable Object value, @Nullable Integer offset) {
    return lag(rows, value, offset, null);
  }

  @SqlWindowFunction
  @OfType("anycompatible")
  static @Nullable Object lag(
      WindowRows rows,
      @OfType("anycompatible") @Nullable Object value,
      @Nullable Integer offset,
      @OfType("anycompatible") @Nullable Object fallback) {
    return offset == null ? null : at(rows, rows.current() - offset, fallback);
  }

  @SqlWindowFunction
  static @Nullable Object lead(WindowRows rows, @Nullable Object value) {
    return lead(rows, value, 1, null);
  }

  @SqlWindowFunction
  static @Nullable Object lead(WindowRows rows, @Nullable Object value, @Nullable Integer offset) {
    return lead(rows, value, offset, null);
  }

  @SqlWindowFunction
  @OfType("anycompatible")
  static @Nullable Object lead(
      WindowRows rows,
      @OfType("anycompatible") @Nullable Object value,
      @Nullable Integer offset,
      @OfType("anycompatible") @Nullable Object fallback) {
    return offset == null ? null : at(rows, rows.current() + offset, fallback);
  }

  @SqlWindowFunction
  static @Nullable Object firstValue(WindowRows rows, @Nullable Object value) {
    return inFrame(rows, 0);
  }

  @SqlWindowFunction
  static @Nullable Object lastValue(WindowRows rows, @Nullable Object value) {
    return inFrame(rows, rows.frameSize() - 1);
  }

  @SqlWindowFunction
  static @Nullable Object nthValue(WindowRows rows, @Nullable Object value, @Nullable Integer n) {
    if (n != null && n <= 0) {
      throw new BelfryException("22016", "nth_value counts from 1, and has no row " + n);
    }
    return n == null ? null : inFrame(rows, n - 1L);
  }

  private static @Nullable Object at(WindowRows rows, long row, @Nullable Object fallback) {
    return row >= 0 && row < rows.size() ? rows.argument(0, row) : fallback;
  }

  private static @Nullable Object inFrame(WindowRows rows, long n) {
    return n >= 0 && n < rows.frameSize() ? rows.argument(0, rows.frameRow(n)) : null;
  }
}
