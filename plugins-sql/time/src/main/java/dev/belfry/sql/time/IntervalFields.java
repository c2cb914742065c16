package dev.belfry.sql.time;

import com.google.common.base.Ascii;
import com.google.common.math.LongMath;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Arrays;

/**
 * The fields that an interval type keeps, as in {@code interval day to second(3)}. With the digits
 * of its seconds they make up the type's modifier, which clients know in PostgreSQL's encoding.
 *
 * <pre>
 * bits 16 to 30: a mask of the fields    bits 0 to 15: the digits; all ones for any number
 * </pre>
 */
enum IntervalFields {
  YEAR(0x0004, IntervalUnit.YEAR),
  MONTH(0x0002, IntervalUnit.MONTH),
  DAY(0x0008, IntervalUnit.DAY),
  HOUR(0x0400, IntervalUnit.HOUR),
  MINUTE(0x0800, IntervalUnit.MINUTE),
  SECOND(0x1000, IntervalUnit.SECOND),
  YEAR_TO_MONTH(0x0006, IntervalUnit.MONTH),
  DAY_TO_HOUR(0x0408, IntervalUnit.HOUR),
  DAY_TO_MINUTE(0x0C08, IntervalUnit.MINUTE),
  DAY_TO_SECOND(0x1C08, IntervalUnit.SECOND),
  HOUR_TO_MINUTE(0x0C00, IntervalUnit.MINUTE),
  HOUR_TO_SECOND(0x1C00, IntervalUnit.SECOND),
  MINUTE_TO_SECOND(0x1800, IntervalUnit.SECOND),
  ALL(0x7FFF, IntervalUnit.SECOND);

  static final int ANY_DIGITS = 0xFFFF;

  private static final int MAX_DIGITS = 6;

  private final int mask;

  /** The least field, which is also the unit of a number that names none. */
  final IntervalUnit least;

  IntervalFields(int mask, IntervalUnit least) {
    this.mask = mask;
    this.least = least;
  }

  /** The fields of words such as {@code day to second}. */
  static IntervalFields named(String words) {
    return Arrays.stream(values())
        .filter(fields -> Ascii.equalsIgnoreCase(fields.name(), words.replace(' ', '_')))
        .findAny()
        .orElseThrow(
            () -> SqlError.SYNTAX.because("an interval has no fields " + SqlError.quote(words)));
  }

  static IntervalFields of(int modifier) {
    return Arrays.stream(values())
        .filter(fields -> fields.mask == modifier >> Short.SIZE)
        .findAny()
        .orElse(ALL);
  }

  int modifier(int digits) {
    return mask << Short.SIZE | (digits == ANY_DIGITS ? digits : Math.min(digits, MAX_DIGITS));
  }

  /** Cuts off what is below the modifier's least field, and rounds to its digits. */
  static Interval fit(Interval span, int modifier) {
    IntervalUnit least = of(modifier).least;
    if (least.months > 0) {
      return new Interval(span.months() / least.months * least.months, 0, 0);
    }
    if (least.days > 0) {
      return new Interval(span.months(), span.days(), 0);
    }
    long micros = span.micros();
    long step = least.micros;
    if (least == IntervalUnit.SECOND) {
      step = LongMath.pow(10, MAX_DIGITS - Math.min(modifier & ANY_DIGITS, MAX_DIGITS));
      micros += Long.signum(micros) * (step / 2);
      if (Long.signum(micros) != Long.signum(span.micros())) {
        throw SqlError.DATETIME_OUT_OF_RANGE.because("the rounded interval is out of range");
      }
    }
    return new Interval(span.months(), span.days(), micros / step * step);
  }
}
