package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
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
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes arrays of elements and of other arrays. A NULL array counts as an empty one. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class Building {
  private static final String ARRAY = "anycompatiblearray";
  private static final String ELEMENT = "anycompatible";

  private Building() {}

  @SqlFunction
  @SqlOperator("||")
  @OfType(ARRAY)
  static List<?> arrayAppend(
      @OfType(ARRAY) @Nullable List<?> array,
      @OfType(ELEMENT) @Nullable Object element,
      CallContext context) {
    List<?> given = requireNonNullElse(array, List.of());
    int start = Bounds.startOfFlat(given, SqlError.BAD_DATA, "array_append");
    if ((long) start + given.size() >= Integer.MAX_VALUE) {
      throw SqlError.LIMIT_EXCEEDED.because("the array has no subscript left for another element");
    }
    return Bounds.reshaped(
        joined(given, Collections.singletonList(element), context), given, start);
  }

  @SqlFunction
  @SqlOperator("||")
  @OfType(ARRAY)
  static List<?> arrayPrepend(
      @OfType(ELEMENT) @Nullable Object element,
      @OfType(ARRAY) @Nullable List<?> array,
      CallContext context) {
    List<?> given = requireNonNullElse(array, List.of());
    int start = Bounds.startOfFlat(given, SqlError.BAD_DATA, "array_prepend");
    return Bounds.reshaped(
        joined(Collections.singletonList(element), given, context), given, start);
  }

  /** An array of one dimension less becomes one item of the other. */
  @SqlFunction
  @SqlOperator("||")
  @OfType(ARRAY)
  static @Nullable List<?> arrayCat(
      @OfType(ARRAY) @Nullable List<?> left,
      @OfType(ARRAY) @Nullable List<?> right,
      CallContext context) {
    if (left == null || right == null || left.isEmpty() || right.isEmpty()) {
      return right == null || (left != null && right.isEmpty()) ? left : right;
    }
    SqlArray first = SqlArray.of(left);
    SqlArray second = SqlArray.of(right);
    SqlArray outer = first.dimensions() >= second.dimensions() ? first : second;
    SqlArray inner = first.dimensions() >= second.dimensions() ? second : first;
    int extra = outer.dimensions() - inner.dimensions();
    if (extra > 1
        || IntStream.range(1, outer.dimensions())
            .anyMatch(i -> outer.length(i) != inner.length(i - extra)
                || outer.lowerBound(i) != inner.lowerBound(i - extra))) {
      throw SqlError.BAD_SUBSCRIPT.because("arrays with bounds %s and %s cannot be concatenated"
          .formatted(first.bounds(), second.bounds()));
    }
    return Bounds.reshaped(joined(left, right, context), outer, outer.lowerBound(0));
  }

  @SqlFunction
  static List<?> arrayFill(
      @Nullable Object element,
      @Nullable List<Integer> lengths,
      SqlType type,
      CallContext context) {
    return arrayFill(
        element,
        lengths,
        Collections.nCopies(lengths == null ? 0 : lengths.size(), 1),
        type,
        context);
  }

  @SqlFunction
  static List<?> arrayFill(
      @Nullable Object element,
      @Nullable List<Integer> lengths,
      @Nullable List<Integer> lowerBounds,
      SqlType type,
      CallContext context) {
    int[] sizes = numbers(lengths);
    int[] starts = numbers(lowerBounds);
    if (sizes.length != starts.length) {
      throw SqlError.BAD_SUBSCRIPT.because("array_fill needs a lower bound for each dimension");
    }
    int count = SqlArray.countOf(sizes, starts);
    // The copies share one value, but whatever prints or stores them does not.
    context.reserve(count * (element == null ? Integer.BYTES : type.heapBytes(element)));
    return SqlArray.of(Collections.nCopies(count, element), sizes, starts);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static List<?> trimArray(List<?> array, int items) {
    int length = array.isEmpty() ? 0 : SqlArray.of(array).length(0);
    if (items < 0 || items > length) {
      throw SqlError.BAD_SUBSCRIPT.because(
          "trim_array can remove 0 to %d items, not %d".formatted(length, items));
    }
    if (items == length) {
      return List.of();
    }
    int[] lengths = SqlArray.of(array).lengths();
    int[] lowerBounds = new int[lengths.length];
    Arrays.fill(lowerBounds, 1);
    lengths[0] -= items;
    return SqlArray.of(array.subList(0, array.size() / length * lengths[0]), lengths, lowerBounds);
  }

  private static int[] numbers(@Nullable List<Integer> given) {
    if (given == null || given.stream().anyMatch(Objects::isNull)) {
      throw SqlError.NULL_NOT_ALLOWED.because("array_fill takes no NULL as a length or bound");
    }
    Bounds.startOfFlat(given, SqlError.BAD_SUBSCRIPT, "array_fill");
    return Ints.toArray(given);
  }

  private static List<?> joined(List<?> first, List<?> second, CallContext context) {
    Bounds.reserve((long) first.size() + second.size(), context);
    List<@Nullable Object> all = new ArrayList<>(first.size() + second.size());
    all.addAll(first);
    all.addAll(second);
    return all;
  }
}
