package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.TIMESTAMP;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;

import com.google.common.base.Ascii;
import dev.belfry.api.Column;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Conversions among dates, timestamps and instants, with their infinities and their ranges.
 * Thread-safe.
 */
public final class Times {
  private static final Column<LocalDate> DATES = Column.date("date");
  private static final Column<LocalDateTime> TIMESTAMPS = Column.timestamp("timestamp");
  private static final Column<Instant> INSTANTS = Column.timestamptz("timestamptz");
  private static final Pattern POSIX_ZONE =
      Pattern.compile("(?i)(?:UTC|GMT)?([+-])(\\d{1,2})(?::(\\d\\d))?");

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
      return INSTANTS.fit(
          time instanceof Instant
              ? time
              : local(time, zone).atZone(zone).withLaterOffsetAtOverlap().toInstant());
    }
    LocalDateTime local = local(time, zone);
    return type == DATE ? checked(local.toLocalDate()) : TIMESTAMPS.fit(local);
  }

  /** The zone of this name in any case, or an offset in POSIX's sense: {@code UTC+3} is west. */
  public static Optional<ZoneId> findZone(String name) {
    Matcher posix = POSIX_ZONE.matcher(name);
    if (posix.matches()) {
      int sign = posix.group(1).equals("+") ? -1 : 1;
      int minutes = posix.group(3) == null ? 0 : Integer.parseInt(posix.group(3));
      try {
        return Optional.of(
            ZoneOffset.ofHoursMinutes(sign * Integer.parseInt(posix.group(2)), sign * minutes));
      } catch (DateTimeException outOfRange) {
        return Optional.empty();
      }
    }
    if (Ascii.equalsIgnoreCase(name, "UTC")) {
      return Optional.of(ZoneOffset.UTC);
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> Ascii.equalsIgnoreCase(id, name) && !id.startsWith("SystemV/"))
        .findAny()
        .map(ZoneId::of);
  }

  static boolean isInfinite(Object time) {
    return infinitySign(time) != 0;
  }

  static LocalDate checked(LocalDate day) {
    return DATES.fit(day);
  }

  static Object infinity(SqlType type, int sign) {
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
