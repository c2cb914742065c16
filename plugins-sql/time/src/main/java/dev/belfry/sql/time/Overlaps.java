package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** {@code OVERLAPS}. A period is from its start up to its end, which may be given by a length. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class Overlaps {
  private Overlaps() {}

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable LocalDateTime a,
      @Nullable LocalDateTime b,
      @Nullable LocalDateTime c,
      @Nullable LocalDateTime d) {
    return test(Types.TIMESTAMP, a, b, c, d);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable LocalDateTime a,
      @Nullable Interval b,
      @Nullable LocalDateTime c,
      @Nullable LocalDateTime d) {
    return overlaps(a, end(a, b), c, d);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable LocalDateTime a,
      @Nullable LocalDateTime b,
      @Nullable LocalDateTime c,
      @Nullable Interval d) {
    return overlaps(a, b, c, end(c, d));
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable LocalDateTime a,
      @Nullable Interval b,
      @Nullable LocalDateTime c,
      @Nullable Interval d) {
    return overlaps(a, end(a, b), c, d);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable Instant a, @Nullable Instant b, @Nullable Instant c, @Nullable Instant d) {
    return test(Types.TIMESTAMPTZ, a, b, c, d);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Boolean overlaps(
      @Nullable Instant a,
      @Nullable Interval b,
      @Nullable Instant c,
      @Nullable Instant d,
      CallContext context) {
    return overlaps(a, end(a, b, context), c, d);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Boolean overlaps(
      @Nullable Instant a,
      @Nullable Instant b,
      @Nullable Instant c,
      @Nullable Interval d,
      CallContext context) {
    return overlaps(a, b, c, end(c, d, context));
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable Boolean overlaps(
      @Nullable Instant a,
      @Nullable Interval b,
      @Nullable Instant c,
      @Nullable Interval d,
      CallContext context) {
    return overlaps(a, end(a, b, context), c, d, context);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable TimeOfDay a, @Nullable TimeOfDay b, @Nullable TimeOfDay c, @Nullable TimeOfDay d) {
    return test(TimeOfDayType.TIME, a, b, c, d);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable TimeOfDay a, @Nullable Interval b, @Nullable TimeOfDay c, @Nullable TimeOfDay d) {
    return overlaps(a, end(a, b), c, d);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable TimeOfDay a, @Nullable TimeOfDay b, @Nullable TimeOfDay c, @Nullable Interval d) {
    return overlaps(a, b, c, end(c, d));
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable TimeOfDay a, @Nullable Interval b, @Nullable TimeOfDay c, @Nullable Interval d) {
    return overlaps(a, end(a, b), c, d);
  }

  @SqlFunction
  static @Nullable Boolean overlaps(
      @Nullable ZonedTime a, @Nullable ZonedTime b, @Nullable ZonedTime c, @Nullable ZonedTime d) {
    return test(ZonedTimeType.TIMETZ, a, b, c, d);
  }

  /** Its ends may come in either order. If only one is known, that is the start. */
  private record Period(Object start, @Nullable Object end) {
    static @Nullable Period of(
        @Nullable Object one, @Nullable Object other, Comparator<Object> order) {
      if (one == null) {
        return other == null ? null : new Period(other, null);
      }
      return other != null && order.compare(one, other) > 0
          ? new Period(other, one)
          : new Period(one, other);
    }
  }

  private static @Nullable Boolean test(
      SqlType type,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object d) {
    Comparator<Object> order = type.requireOrder();
    Period first = Period.of(a, b, order);
    Period second = Period.of(c, d, order);
    if (first == null || second == null) {
      return null;
    }
    int starts = order.compare(first.start(), second.start());
    Period earlier = starts < 0 ? first : second;
    Period later = starts < 0 ? second : first;
    if (earlier.end() == null) {
      return null;
    }
    if (starts != 0 && order.compare(later.start(), earlier.end()) < 0) {
      return true;
    }
    return later.end() == null ? null : starts == 0;
  }

  private static @Nullable LocalDateTime end(
      @Nullable LocalDateTime start, @Nullable Interval length) {
    return start == null || length == null ? null : TimeArithmetic.plus(start, length);
  }

  private static @Nullable Instant end(
      @Nullable Instant start, @Nullable Interval length, CallContext context) {
    return start == null || length == null ? null : TimeArithmetic.plus(start, length, context);
  }

  private static @Nullable TimeOfDay end(@Nullable TimeOfDay start, @Nullable Interval length) {
    return start == null || length == null ? null : ClockArithmetic.plus(start, length);
  }
}
