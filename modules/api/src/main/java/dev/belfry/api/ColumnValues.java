package dev.belfry.api;

import static java.time.ZoneOffset.UTC;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.UUID;

/** Fits a value to a column: refuses what the column cannot hold, and rounds as PostgreSQL does. */
final class ColumnValues {
  private static final LocalDate FIRST_DAY = LocalDate.of(-4713, 11, 24);
  private static final LocalDate LAST_DAY = LocalDate.of(5_874_897, 12, 31);
  private static final LocalDateTime FIRST_TIME = FIRST_DAY.atStartOfDay();
  private static final LocalDateTime LAST_TIME =
      LocalDateTime.of(294_276, 12, 31, 23, 59, 59, 999_999_499);
  private static final Instant FIRST_INSTANT = FIRST_TIME.toInstant(UTC);
  private static final Instant LAST_INSTANT = LAST_TIME.toInstant(UTC);

  /** By the places that a timestamp keeps, the nanoseconds of its last one. */
  private static final int[] STEP_NANOS = {
    1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000
  };

  /** PostgreSQL counts time from here, and rounds a half away from it. */
  private static final Instant YEAR_2000 = Instant.ofEpochSecond(946_684_800);

  private ColumnValues() {}

  static Object fit(Column<?> column, Object value) {
    if (value.getClass() != column.type().javaType()) {
      return fit(column, widen(column, value));
    }
    return switch (column.type()) {
      case BOOL, INT2, INT4, INT8, FLOAT8, UUID -> value;
      case BYTEA -> ((byte[]) value).clone();
      case TEXT -> fitText(column, (String) value);
      case NUMERIC -> fitNumeric(column, (Numeric) value);
      case DATE -> fitDate(column, (LocalDate) value);
      case TIMESTAMP -> fitTimestamp(column, (LocalDateTime) value);
      case TIMESTAMPTZ -> fitInstant(column, (Instant) value);
      case CUSTOM -> fitCustom(column, (CustomValue) value);
    };
  }

  /** The index of the first char that UTF-8 cannot encode, or -1. */
  static int unpairedSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (text.codePointAt(i) == text.charAt(i)) {
          return i;
        }
        i++;
      }
    }
    return -1;
  }

  /** Converts between Java's number classes where no value can change. */
  private static Object widen(Column<?> column, Object value) {
    if (value instanceof BigDecimal decimal && column.type() == Type.NUMERIC) {
      return Numeric.of(decimal);
    }
    if (value instanceof Long || value instanceof Integer || value instanceof Short) {
      long whole = ((Number) value).longValue();
      switch (column.type()) {
        case INT2 -> {
          return (short) inRange(column, whole, whole == (short) whole);
        }
        case INT4 -> {
          return (int) inRange(column, whole, whole == (int) whole);
        }
        case INT8 -> {
          return whole;
        }
        case NUMERIC -> {
          return Numeric.of(whole);
        }
        default -> {}
      }
    }
    throw new BelfryException(
        SqlState.TYPE_MISMATCH,
        "column \"%s\" is of type %s and takes a %s, not a %s"
            .formatted(
                column.name(),
                column.customType().map(String::valueOf).orElse(column.type().toString()),
                column.type().javaType().getSimpleName(),
                value.getClass().getSimpleName()));
  }

  private static long inRange(Column<?> column, long value, boolean fits) {
    if (!fits) {
      throw outOfRange(SqlState.NUMBER_OUT_OF_RANGE, column, value);
    }
    return value;
  }

  private static String fitText(Column<?> column, String text) {
    int unpaired = unpairedSurrogate(text);
    if (unpaired >= 0) {
      throw new BelfryException(
          SqlState.INVALID_CHARACTER,
          "the text for column \"%s\" has half a surrogate pair at index %d"
              .formatted(column.name(), unpaired));
    }
    int limit = column.maxLength().orElse(Integer.MAX_VALUE);
    if (text.length() <= limit || text.codePointCount(0, text.length()) <= limit) {
      return text;
    }
    // The SQL standard cuts off an excess that is all spaces.
    int end = text.offsetByCodePoints(0, limit);
    if (text.chars().skip(end).allMatch(c -> c == ' ')) {
      return text.substring(0, end);
    }
    throw new BelfryException(
        SqlState.STRING_TOO_LONG,
        "value too long for type character varying(%d): column \"%s\" was given %d characters"
            .formatted(limit, column.name(), text.codePointCount(0, text.length())));
  }

  private static Numeric fitNumeric(Column<?> column, Numeric value) {
    if (column.precision().isEmpty() || value.isNaN()) {
      return value;
    }
    if (value.isFinite()) {
      BigDecimal rounded = value.toBigDecimal().setScale(column.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() <= column.precision().getAsInt()) {
        return Numeric.of(rounded);
      }
    }
    throw outOfRange(SqlState.NUMBER_OUT_OF_RANGE, column, value);
  }

  /** Only the type's bundle could fit a value to another length or precision. */
  private static CustomValue fitCustom(Column<?> column, CustomValue value) {
    CustomType type = column.customType().orElseThrow();
    if (type.oid() != value.type().oid()
        || type.revision() != value.type().revision()
        || (type.modifier() >= 0 && type.modifier() != value.type().modifier())) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH,
          "column \"%s\" is of type %s, not %s".formatted(column.name(), type, value.type()));
    }
    return value;
  }

  private static LocalDate fitDate(Column<?> column, LocalDate day) {
    boolean outside = day.isBefore(FIRST_DAY) || day.isAfter(LAST_DAY);
    if (outside && !day.equals(LocalDate.MIN) && !day.equals(LocalDate.MAX)) {
      throw outOfRange(SqlState.DATETIME_OUT_OF_RANGE, column, day);
    }
    return day;
  }

  private static LocalDateTime fitTimestamp(Column<?> column, LocalDateTime time) {
    if (!time.isBefore(FIRST_TIME) && !time.isAfter(LAST_TIME)) {
      LocalDateTime micros = time.plusNanos(nanosToNearestMicro(time));
      return column.fractionDigits().isEmpty()
          ? micros
          : LocalDateTime.ofInstant(rounded(column, micros.toInstant(UTC)), UTC);
    }
    if (time.equals(LocalDateTime.MIN) || time.equals(LocalDateTime.MAX)) {
      return time;
    }
    throw outOfRange(SqlState.DATETIME_OUT_OF_RANGE, column, time);
  }

  private static Instant fitInstant(Column<?> column, Instant time) {
    if (!time.isBefore(FIRST_INSTANT) && !time.isAfter(LAST_INSTANT)) {
      Instant micros = time.plusNanos(nanosToNearestMicro(time));
      return column.fractionDigits().isEmpty() ? micros : rounded(column, micros);
    }
    if (time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
      return time;
    }
    throw outOfRange(SqlState.DATETIME_OUT_OF_RANGE, column, time);
  }

  private static Instant rounded(Column<?> column, Instant time) {
    int step = STEP_NANOS[column.fractionDigits().orElseThrow()];
    int excess = time.get(ChronoField.NANO_OF_SECOND) % step;
    boolean up = excess > step / 2 || (excess == step / 2 && time.isAfter(YEAR_2000));
    Instant rounded = time.plusNanos(up ? step - excess : -excess);
    if (rounded.isAfter(LAST_INSTANT)) {
      throw outOfRange(SqlState.DATETIME_OUT_OF_RANGE, column, time);
    }
    return rounded;
  }

  private static int nanosToNearestMicro(TemporalAccessor time) {
    int excess = time.get(ChronoField.NANO_OF_SECOND) % 1000;
    return excess < 500 ? -excess : 1000 - excess;
  }

  private static BelfryException outOfRange(String code, Column<?> column, Object value) {
    return new BelfryException(
        code,
        "%.60s is out of range for column \"%s\" of type %s"
            .formatted(value, column.name(), column.typeName()));
  }
}
