package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.spi.type.Zones;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** {@code AT TIME ZONE} and {@code AT LOCAL}, which are calls of {@code timezone}. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class ZoneShifts {
  private ZoneShifts() {}

  @SqlFunction
  static LocalDateTime timezone(String zone, Instant instant, CallContext context) {
    return TimeArithmetic.local(
        instant,
        showing(zone, Times.infinitySign(instant) == 0 ? instant : Instant.EPOCH, context));
  }

  @SqlFunction
  static Instant timezone(String zone, LocalDateTime time, CallContext context) {
    if (Times.infinitySign(time) != 0) {
      return TimeCasts.toInstant(time, context);
    }
    ZoneId meant =
        Zones.abbreviated(zone, context.zone(), time).orElseGet(() -> Zones.named(zone, time));
    return (Instant) Times.convert(time, Types.TIMESTAMPTZ, meant);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static ZonedTime timezone(String zone, ZonedTime time, CallContext context) {
    return at(time, showing(zone, context.now(), context), context);
  }

  @SqlFunction
  static LocalDateTime timezone(Interval offset, Instant instant) {
    return TimeArithmetic.local(instant, offset(offset));
  }

  @SqlFunction
  static Instant timezone(Interval offset, LocalDateTime time) {
    return (Instant) Times.convert(time, Types.TIMESTAMPTZ, offset(offset));
  }

  @SqlFunction
  static ZonedTime timezone(Interval offset, ZonedTime time) {
    return time.at(offset(offset).getTotalSeconds());
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static LocalDateTime timezone(Instant instant, CallContext context) {
    return TimeCasts.toTimestamp(instant, context);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant timezone(LocalDateTime time, CallContext context) {
    return TimeCasts.toInstant(time, context);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static ZonedTime timezone(ZonedTime time, CallContext context) {
    return at(time, context.zone(), context);
  }
  /** An abbreviation wins over a zone of the same name, such as CET. */
  static ZoneId zone(String name, Instant at, TextContext context) {
    Instant finite = Times.infinitySign(at) == 0 ? at : Instant.EPOCH;
    return Zones.abbreviated(name, context.zone(), finite).orElseGet(() -> Zones.named(name));
  }

  private static ZoneId showing(String name, Instant at, TextContext context) {
    return Zones.abbreviated(name, context.zone(), at).orElseGet(() -> Zones.named(name, at));
  }

  private static ZonedTime at(ZonedTime time, ZoneId zone, TextContext context) {
    return time.at(zone.getRules().getOffset(context.now()).getTotalSeconds());
  }

  private static ZoneOffset offset(Interval span) {
    long seconds = span.micros() / Interval.MICROS_PER_SECOND;
    if (span.months() != 0
        || span.days() != 0
        || Math.abs(seconds) > ZoneOffset.MAX.getTotalSeconds()) {
      throw SqlError.BAD_PARAMETER.because(
          "a zone's offset has no months or days, and at most 18 hours");
    }
    return ZoneOffset.ofTotalSeconds((int) seconds);
  }
}
