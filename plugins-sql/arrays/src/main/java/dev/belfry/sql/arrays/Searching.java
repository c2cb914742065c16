package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, removes and replaces the elements that equal something. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class Searching {
  private static final String ARRAY = "anycompatiblearray";
  private static final String ELEMENT = "anycompatible";

  private Searching() {}

  @SqlOperator("@>")
  @SqlTraits(volatility = IMMUTABLE)
  static boolean contains(List<?> whole, List<?> part, SqlType type, CallContext context) {
    return part.stream().allMatch(memberOf(whole, type, context));
  }

  @SqlOperator("<@")
  @SqlTraits(volatility = IMMUTABLE)
  static boolean isContained(List<?> part, List<?> whole, SqlType type, CallContext context) {
    return contains(whole, part, type, context);
  }

  @SqlOperator("&&")
  @SqlTraits(volatility = IMMUTABLE)
  static boolean overlaps(List<?> left, List<?> right, SqlType type, CallContext context) {
    return left.stream().anyMatch(memberOf(right, type, context));
  }

  @SqlFunction
  static @Nullable Integer arrayPosition(
      @OfType(ARRAY) @Nullable List<?> array,
      @OfType(ELEMENT) @Nullable Object wanted,
      SqlType type) {
    return arrayPosition(array, wanted, Integer.MIN_VALUE, type);
  }

  @SqlFunction
  static @Nullable Integer arrayPosition(
      @OfType(ARRAY) @Nullable List<?> array,
      @OfType(ELEMENT) @Nullable Object wanted,
      @Nullable Integer from,
      SqlType type) {
    if (array == null || array.isEmpty()) {
      return null;
    }
    if (from == null) {
      throw SqlError.NULL_NOT_ALLOWED.because("array_position cannot start at NULL");
    }
    return positions(array, wanted, type).filter(at -> at >= from).findFirst().orElse(null);
  }

  @SqlFunction
  static @Nullable List<Integer> arrayPositions(
      @OfType(ARRAY) @Nullable List<?> array,
      @OfType(ELEMENT) @Nullable Object wanted,
      SqlType type,
      CallContext context) {
    if (array == null) {
      return null;
    }
    Bounds.reserve(array.size(), context);
    return positions(array, wanted, type).toList();
  }

  @SqlFunction
  @OfType(ARRAY)
  static @Nullable List<?> arrayRemove(
      @OfType(ARRAY) @Nullable List<?> array,
      @OfType(ELEMENT) @Nullable Object unwanted,
      SqlType type,
      CallContext context) {
    if (array == null) {
      return null;
    }
    int start = Bounds.startOfFlat(array, SqlError.NOT_SUPPORTED, "array_remove");
    Bounds.reserve(array.size(), context);
    return Bounds.reshaped(
        array.stream().filter(sameAs(unwanted, type).negate()).toList(), array, start);
  }

  @SqlFunction
  @OfType(ARRAY)
  static @Nullable List<?> arrayReplace(
      @OfType(ARRAY) @Nullable List<?> array,
      @OfType(ELEMENT) @Nullable Object old,
      @OfType(ELEMENT) @Nullable Object fresh,
      SqlType type,
      CallContext context) {
    if (array == null || array.isEmpty()) {
      return array;
    }
    Predicate<@Nullable Object> isOld = sameAs(old, type);
    Bounds.reserve(array.size(), context);
    context.reserve(
        fresh == null ? 0 : type.heapBytes(fresh) * array.stream().filter(isOld).count());
    List<@Nullable Object> replaced = new ArrayList<>(array);
    replaced.replaceAll(item -> isOld.test(item) ? fresh : item);
    return Bounds.reshaped(replaced, array, SqlArray.of(array).lowerBound(0));
  }

  /** How many of the sorted thresholds the value has reached. */
  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static int widthBucket(
      @OfType(ELEMENT) Object value, @OfType(ARRAY) List<?> thresholds, SqlType type) {
    Bounds.startOfFlat(thresholds, SqlError.BAD_SUBSCRIPT, "width_bucket");
    if (thresholds.stream().anyMatch(Objects::isNull)) {
      throw SqlError.NULL_NOT_ALLOWED.because("width_bucket takes no NULL as a threshold");
    }
    Comparator<Object> order = type.requireOrder();
    int low = 0;
    for (int high = thresholds.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (order.compare(value, thresholds.get(middle)) < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static Stream<Integer> positions(List<?> array, @Nullable Object wanted, SqlType type) {
    int start = Bounds.startOfFlat(array, SqlError.NOT_SUPPORTED, "a search for positions");
    Predicate<@Nullable Object> isWanted = sameAs(wanted, type);
    return IntStream.range(0, array.size())
        .filter(i -> isWanted.test(array.get(i)))
        .mapToObj(i -> start + i);
  }

  /** Here NULL is the same as NULL. */
  private static Predicate<@Nullable Object> sameAs(@Nullable Object wanted, SqlType type) {
    Comparator<@Nullable Object> order = Comparator.nullsLast(type.requireOrder());
    return item -> order.compare(item, wanted) == 0;
  }

  /** Here NULL is in no array. Sorting keeps two long arrays from taking quadratic time. */
  private static Predicate<@Nullable Object> memberOf(
      List<?> array, SqlType type, CallContext context) {
    Comparator<Object> order = type.requireOrder();
    Bounds.reserve(array.size(), context);
    Object[] sorted = array.stream().filter(Objects::nonNull).toArray();
    Arrays.sort(sorted, order);
    return item -> item != null && Arrays.binarySearch(sorted, item, order) >= 0;
  }
}
