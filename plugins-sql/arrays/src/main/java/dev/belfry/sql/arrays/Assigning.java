package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What assigning to an element or a slice makes of an array. Only one dimension can grow. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class Assigning {
  private Assigning() {}

  @SqlFunction
  static List<?> belfryAssignSubscript(
      @Nullable List<?> array,
      @Nullable Object element,
      @Variadic @Nullable List<Integer> subscripts,
      CallContext context) {
    int[] at = numbers(subscripts);
    return assigned(
        SqlArray.of(requireNonNullElse(array, List.of())),
        at,
        at,
        Collections.singletonList(element),
        context);
  }

  /** {@code bounds} has two for each dimension, of which {@code given} tells those that count. */
  @SqlFunction
  static @Nullable List<?> belfryAssignSlice(
      @Nullable List<?> array,
      @Nullable List<?> elements,
      @Nullable List<Integer> bounds,
      @Nullable List<Boolean> given,
      CallContext context) {
    int[] written = numbers(bounds);
    if (elements == null || given == null) {
      return array;
    }
    SqlArray old = SqlArray.of(requireNonNullElse(array, List.of()));
    int[] lower = new int[Math.max(written.length / 2, old.dimensions())];
    int[] upper = new int[lower.length];
    for (int i = 0; i < 2 * lower.length; i++) {
      boolean isGiven = i < given.size() && i < written.length && Boolean.TRUE.equals(given.get(i));
      if (!isGiven && i / 2 >= old.dimensions()) {
        throw SqlError.BAD_SUBSCRIPT.because(
            "a slice needs both its bounds where the array has none");
      } else if (i % 2 == 0) {
        lower[i / 2] = isGiven ? written[i] : old.lowerBound(i / 2);
      } else {
        upper[i / 2] = isGiven ? written[i] : old.upperBound(i / 2);
      }
    }
    return assigned(old, lower, upper, elements, context);
  }

  private static List<?> assigned(
      SqlArray old, int[] lower, int[] upper, List<?> elements, CallContext context) {
    int[] sizes = new int[lower.length];
    for (int i = 0; i < sizes.length; i++) {
      if (lower[i] > upper[i] && (!old.isEmpty() || lower[i] > upper[i] + 1L)) {
        throw (old.isEmpty() ? SqlError.LIMIT_EXCEEDED : SqlError.BAD_SUBSCRIPT)
            .because("a slice's upper bound cannot be below its lower one");
      }
      sizes[i] = Ints.saturatedCast(upper[i] - (long) lower[i] + 1);
    }
    if (!old.isEmpty() && old.dimensions() != sizes.length) {
      throw SqlError.BAD_SUBSCRIPT.because("the array takes " + old.dimensions() + " subscripts");
    }
    int[] starts = old.isEmpty() ? lower : old.lowerBounds();
    int[] lengths = old.isEmpty() ? sizes : old.lengths();
    for (int i = 0; i < old.dimensions(); i++) {
      if (lower[i] < old.lowerBound(i) || upper[i] > old.upperBound(i)) {
        if (sizes.length > 1) {
          throw SqlError.BAD_SUBSCRIPT.because(
              "the subscripts are outside the bounds " + old.bounds());
        }
        starts[0] = Math.min(lower[0], old.lowerBound(0));
        lengths[0] =
            Ints.saturatedCast(Math.max(upper[0], old.upperBound(0)) - (long) starts[0] + 1);
      }
    }
    int count = SqlArray.countOf(lengths, starts);
    if (elements.size() < SqlArray.countOf(sizes, lower)) {
      throw SqlError.BAD_SUBSCRIPT.because("the assigned array has too few elements for the slice");
    }
    Bounds.reserve(count, context);
    List<@Nullable Object> all = Arrays.asList(new Object[count]);
    SqlArray result = SqlArray.of(all, lengths, starts);
    if (!old.isEmpty()) {
      copy(old, result.offsetsOf(old.lowerBounds(), old.lengths()), all);
    }
    copy(elements, result.offsetsOf(lower, sizes), all);
    return result;
  }

  private static void copy(List<?> source, IntStream offsets, List<@Nullable Object> target) {
    Iterator<?> next = source.iterator();
    offsets.forEachOrdered(offset -> target.set(offset, next.next()));
  }

  private static int[] numbers(@Nullable List<Integer> subscripts) {
    if (subscripts == null || subscripts.stream().anyMatch(Objects::isNull)) {
      throw SqlError.NULL_NOT_ALLOWED.because("a subscript that is assigned to cannot be NULL");
    }
    return Ints.toArray(subscripts);
  }
}
