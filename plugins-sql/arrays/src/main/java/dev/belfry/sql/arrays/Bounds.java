package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array's shape, and its elements and subscripts as rows. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Bounds {
  private Bounds() {}

  @SqlFunction
  static int cardinality(List<?> array) {
    return array.size();
  }

  @SqlFunction
  static @Nullable Integer arrayNdims(List<?> array) {
    return array.isEmpty() ? null : SqlArray.of(array).dimensions();
  }

  @SqlFunction
  static @Nullable String arrayDims(List<?> array) {
    return array.isEmpty() ? null : SqlArray.of(array).bounds();
  }

  @SqlFunction
  static @Nullable Integer arrayLength(List<?> array, int dimension) {
    return has(array, dimension) ? SqlArray.of(array).length(dimension - 1) : null;
  }

  @SqlFunction
  static @Nullable Integer arrayLower(List<?> array, int dimension) {
    return has(array, dimension) ? SqlArray.of(array).lowerBound(dimension - 1) : null;
  }

  @SqlFunction
  static @Nullable Integer arrayUpper(List<?> array, int dimension) {
    return has(array, dimension) ? SqlArray.of(array).upperBound(dimension - 1) : null;
  }

  @SqlTableFunction
  static Iterator<?> unnest(List<?> array) {
    return array.iterator();
  }

  @SqlTableFunction
  static Iterator<Integer> generateSubscripts(
      List<?> array, int dimension, @Default("false") boolean reverse) {
    if (!has(array, dimension)) {
      return Collections.emptyIterator();
    }
    SqlArray shape = SqlArray.of(array);
    return IntStream.range(0, shape.length(dimension - 1))
        .map(i ->
            reverse ? shape.upperBound(dimension - 1) - i : shape.lowerBound(dimension - 1) + i)
        .iterator();
  }

  /** The first subscript of an array that a function needs to have at most one dimension. */
  static int startOfFlat(List<?> array, SqlError otherwise, String function) {
    SqlArray shape = SqlArray.of(array);
    if (shape.dimensions() > 1) {
      throw otherwise.because(function + " takes an array of at most one dimension");
    }
    return array.isEmpty() ? 1 : shape.lowerBound(0);
  }

  /** An array like another, but with these elements and so perhaps another first length. */
  static List<?> reshaped(List<?> elements, List<?> like, int firstLowerBound) {
    if (elements.isEmpty()) {
      return elements;
    }
    SqlArray shape = SqlArray.of(like.isEmpty() ? elements : like);
    int[] lengths = shape.lengths();
    int[] lowerBounds = shape.lowerBounds();
    lengths[0] = elements.size() / (shape.size() / lengths[0]);
    lowerBounds[0] = firstLowerBound;
    return SqlArray.of(elements, lengths, lowerBounds);
  }

  /** Refuses or reserves the references of an array that is about to be made. */
  static void reserve(long elements, CallContext context) {
    SqlArray.checkCount(elements);
    context.reserve(Long.BYTES * elements);
  }

  private static boolean has(List<?> array, int dimension) {
    return dimension >= 1 && dimension <= SqlArray.of(array).dimensions();
  }
}
