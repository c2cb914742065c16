package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.TIMESTAMP;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;

import com.google.common.math.LongMath;
import dev.belfry.api.Column;
import dev.belfry.sql.spi.error.SqlError;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Conversions among dates, timestamps and instants, with their infinities and their ranges.
 * Thread-safe.
 */
public final class Times {
  private static final Column<LocalDate> DATES = Column.date("date");
  private static final Column<LocalDateTime> TIMESTAMPS = Column.timestamp("timestamp");
  private static final Column<Instant> INSTANTS = Column.timestamptz("timestamptz");

  private static final int MICROSECOND_DIGITS = 6;

  private Times() {}

  /** 1 for a date's or time's positive infinity, -1 for its negative one, and otherwise 0. */
  public static int infinitySign(Object time) {
    if (time.equals(LocalDate.MAX) || time.equals(LocalDateTime.MAX) || time.equals(Instant.MAX)) {
      return 1;
    }
    return time.equals(LocalDate.MIN) || time.equals(LocalDateTime.MIN) || time.equals(Instant.MIN)
        ? -1
        : 0;
  }

  /** A date or time as a value of one of those types. Fails if it is out of that type's range. */
  public static Object convert(Object time, SqlType type, ZoneId zone) {
    int sign = infinitySign(time);
    if (sign != 0) {
      return infinity(type, sign);
    }
    if (type == TIMESTAMPTZ) {
      return Fitting.to(
          INSTANTS,
          time instanceof Instant
              ? time
              : local(time, zone).atZone(zone).withLaterOffsetAtOverlap().toInstant());
    }
    LocalDateTime local = local(time, zone);
    return type == DATE ? checked(local.toLocalDate()) : Fitting.to(TIMESTAMPS, local);
  }

  /** The zone of this name in any case, or an offset in POSIX's sense: {@code UTC+3} is west. */
  public static Optional<ZoneId> findZone(String name) {
    return Zones.find(name);
  }

  /** The modifier of a type of times: the digits of its seconds, of which at most six count. */
  public static int precision(List<String> written, SqlType type) {
    if (written.size() != 1 || !written.get(0).matches("\\d{1,9}")) {
      throw SqlError.SYNTAX.because("type " + type + " takes one precision");
    }
    return Math.min(Integer.parseInt(written.get(0)), MICROSECOND_DIGITS);
  }
  /** Rounds microseconds to such a precision. A half goes away from zero. */
  public static long round(long micros, int precision) {
    long step = LongMath.pow(10, MICROSECOND_DIGITS - precision);
    return LongMath.divide(micros, step, RoundingMode.HALF_UP) * step;
  }

  static boolean isInfinite(Object time) {
    return infinitySign(time) != 0;
  }

  static LocalDate checked(LocalDate day) {
    return Fitting.to(DATES, day);
  }

  /** The positive or negative infinity of one of those types. */
  public static Object infinity(SqlType type, int sign) {
    if (type == DATE) {
      return sign > 0 ? LocalDate.MAX : LocalDate.MIN;
    } else if (type == TIMESTAMP) {
      return sign > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return sign > 0 ? Instant.MAX : Instant.MIN;
  }

  private static LocalDateTime local(Object time, ZoneId zone) {
    if (time instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, zone);
    }
    return time instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) time;
  }
}
