package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** {@code generate_series} of timestamps. */
@SqlTraits(volatility = IMMUTABLE)
final class TimeSeries {
  private TimeSeries() {}

  @SqlTableFunction
  static Iterator<LocalDateTime> generateSeries(
      LocalDateTime first, LocalDateTime last, Interval step) {
    return series(first, last, step, time -> TimeArithmetic.plus(time, step));
  }

  @SqlTableFunction
  @SqlTraits(volatility = STABLE)
  static Iterator<Instant> generateSeries(
      Instant first, Instant last, Interval step, CallContext context) {
    return inZone(first, last, step, context.zone());
  }

  @SqlTableFunction
  static Iterator<Instant> generateSeries(
      Instant first, Instant last, Interval step, String zone, CallContext context) {
    return inZone(first, last, step, ZoneShifts.zone(zone, first, context));
  }

  private static Iterator<Instant> inZone(Instant first, Instant last, Interval step, ZoneId zone) {
    return series(first, last, step, time ->
        (Instant) TimeArithmetic.moved(time, step, Types.TIMESTAMPTZ, zone));
  }

  private static <T extends Comparable<? super T>> Iterator<T> series(
      T first, T last, Interval step, UnaryOperator<T> next) {
    int direction = step.signum();
    if (direction == 0 || step.infinitySign() != 0) {
      throw SqlError.BAD_PARAMETER.because(
          "the step of generate_series cannot be zero or infinite");
    }
    return Stream.iterate(first, time -> Integer.signum(time.compareTo(last)) != direction, next)
        .iterator();
  }
}
