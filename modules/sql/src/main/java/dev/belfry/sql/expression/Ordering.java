package dev.belfry.sql.expression;

import static dev.belfry.sql.expression.TimeArithmetic.DAYS_PER_MONTH;
import static dev.belfry.sql.expression.TimeArithmetic.MICROS_PER_DAY;

import dev.belfry.sql.type.Interval;
import dev.belfry.sql.type.SqlType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order of each type's values, which is also that of an index. */
public final class Ordering {
  private static final Comparator<UUID> UUIDS = Comparator.comparing(
          UUID::getMostSignificantBits, Long::compareUnsigned)
      .thenComparing(UUID::getLeastSignificantBits, Long::compareUnsigned);
  private static final Comparator<Interval> INTERVALS = Comparator.comparingLong(
          Ordering::wholeDays)
      .thenComparingLong(span -> Math.floorMod(span.micros(), MICROS_PER_DAY));

  private Ordering() {}

  /** The order of values that are not NULL. Fails for a type that has none. */
  @SuppressWarnings("unchecked") // every other scalar class compares with itself
  public static Comparator<Object> of(SqlType type) {
    if (type == SqlType.VOID || type.element().isPresent()) {
      throw Operators.missing("comparing values of type " + type);
    }
    return switch (type) {
      case FLOAT8 -> (a, b) -> Double.compare((Double) a + 0.0, (Double) b + 0.0); // -0 + 0 is 0
      case TEXT, VARCHAR -> (a, b) -> byCodePoint((String) a, (String) b);
      case BYTEA -> (a, b) -> Arrays.compareUnsigned((byte[]) a, (byte[]) b);
      case UUID -> (a, b) -> UUIDS.compare((UUID) a, (UUID) b);
      case INTERVAL -> (a, b) -> INTERVALS.compare((Interval) a, (Interval) b);
      default -> (a, b) -> ((Comparable<Object>) a).compareTo(b);
    };
  }

  /** The order of the values at one position of rows. */
  public static Comparator<@Nullable Object[]> of(
      int position, SqlType type, boolean descending, boolean nullsFirst) {
    Comparator<Object> values = descending ? of(type).reversed() : of(type);
    return (first, second) -> {
      Object a = first[position];
      Object b = second[position];
      if (a == null || b == null) {
        return Boolean.compare(a == null, b == null) * (nullsFirst ? -1 : 1);
      }
      return values.compare(a, b);
    };
  }

  /** UTF-16 puts surrogates below some other characters; UTF-8 puts them above all. */
  private static int byCodePoint(String first, String second) {
    int shared = Math.min(first.length(), second.length());
    for (int i = 0; i < shared; i++) {
      char a = first.charAt(i);
      char b = second.charAt(i);
      if (a != b) {
        int bySurrogate = Boolean.compare(Character.isSurrogate(a), Character.isSurrogate(b));
        return bySurrogate != 0 ? bySurrogate : a - b;
      }
    }
    return first.length() - second.length();
  }

  private static long wholeDays(Interval span) {
    return (long) span.months() * DAYS_PER_MONTH
        + span.days()
        + Math.floorDiv(span.micros(), MICROS_PER_DAY);
  }
}
