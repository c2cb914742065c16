package dev.belfry.sql.spi.type;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.belfry.api.Condition;
import dev.belfry.sql.spi.error.SqlError;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An array with its shape, as the list of all its elements with the last subscript running fastest.
 * Any other list is an array of one dimension from 1, or of none if it is empty. Immutable.
 */
public final class SqlArray extends AbstractList<@Nullable Object> implements RandomAccess {
  /** The most dimensions, as in PostgreSQL. */
  public static final int MAX_DIMENSIONS = 6;

  /** The most elements. */
  public static final int MAX_ELEMENTS = Condition.MAX_OPERANDS;

  private static final int[] NONE = {};
  private static final int[] FROM_ONE = {1};

  private final List<?> elements;
  private final int[] lengths;
  private final int[] lowerBounds;

  private SqlArray(List<?> elements, int[] lengths, int[] lowerBounds) {
    this.elements = elements;
    this.lengths = lengths;
    this.lowerBounds = lowerBounds;
  }

  /** A value of an array type, with its shape. */
  public static SqlArray of(List<?> array) {
    if (array instanceof SqlArray shaped) {
      return shaped;
    }
    return array.isEmpty()
        ? new SqlArray(array, NONE, NONE)
        : new SqlArray(array, new int[] {array.size()}, FROM_ONE);
  }

  /** Gives a shape to elements, which are not copied. Fails if that is beyond the limits. */
  public static SqlArray of(List<?> elements, int[] lengths, int[] lowerBounds) {
    if (countOf(lengths, lowerBounds) != elements.size()) {
      throw new IllegalArgumentException(
          "the shape is not that of " + elements.size() + " elements");
    }
    List<?> flat = elements instanceof SqlArray shaped ? shaped.elements : elements;
    return flat.isEmpty() ? of(flat) : new SqlArray(flat, lengths.clone(), lowerBounds.clone());
  }

  /** The elements of such a shape. Fails if that is beyond the limits. */
  public static int countOf(int[] lengths, int[] lowerBounds) {
    checkDimensions(lengths.length);
    long count = lengths.length == 0 ? 0 : 1;
    for (int i = 0; i < lengths.length; i++) {
      count = lengths[i] < 0 ? Long.MAX_VALUE : count * lengths[i];
      checkCount(count);
      if ((long) lowerBounds[i] + lengths[i] > Integer.MAX_VALUE) {
        throw SqlError.LIMIT_EXCEEDED.because(
            "an array's subscripts end below " + Integer.MAX_VALUE);
      }
    }
    return (int) count;
  }

  /** Fails if no array can have so many elements. */
  public static void checkCount(long elements) {
    if (elements > MAX_ELEMENTS) {
      throw SqlError.LIMIT_EXCEEDED.because("an array has at most " + MAX_ELEMENTS + " elements");
    }
  }

  /** Fails if no array can have so many dimensions. */
  public static void checkDimensions(int dimensions) {
    if (dimensions > MAX_DIMENSIONS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "an array has at most " + MAX_DIMENSIONS + " dimensions");
    }
  }

  /** The array of one more dimension whose items these are. They must have one shape. */
  public static SqlArray stacking(List<? extends List<?>> items) {
    SqlArray first = of(items.isEmpty() ? List.of() : items.get(0));
    checkCount((long) items.size() * first.size());
    List<@Nullable Object> elements = new ArrayList<>(items.size() * first.size());
    for (List<?> item : items) {
      if (!first.hasShapeOf(of(item))) {
        throw SqlError.BAD_SUBSCRIPT.because("the arrays inside an array must have one shape");
      }
      elements.addAll(item);
    }
    return elements.isEmpty()
        ? first
        : of(
            elements,
            Ints.concat(new int[] {items.size()}, first.lengths),
            Ints.concat(FROM_ONE, first.lowerBounds));
  }

  /** How many dimensions it has; none if it is empty. */
  public int dimensions() {
    return lengths.length;
  }

  /** The length of a dimension, counted from 0. */
  public int length(int dimension) {
    return lengths[dimension];
  }

  /** The first subscript of a dimension. */
  public int lowerBound(int dimension) {
    return lowerBounds[dimension];
  }

  /** The last subscript of a dimension. */
  public int upperBound(int dimension) {
    return lowerBounds[dimension] + lengths[dimension] - 1;
  }

  /** A copy of all the lengths. */
  public int[] lengths() {
    return lengths.clone();
  }

  /** A copy of all the lower bounds. */
  public int[] lowerBounds() {
    return lowerBounds.clone();
  }

  /** The bounds, as in {@code [1:2][0:3]}. */
  public String bounds() {
    return IntStream.range(0, dimensions())
        .mapToObj(i -> "[" + lowerBound(i) + ":" + upperBound(i) + "]")
        .collect(joining());
  }

  /** Whether the other has the same bounds. */
  public boolean hasShapeOf(SqlArray other) {
    return Arrays.equals(lengths, other.lengths) && Arrays.equals(lowerBounds, other.lowerBounds);
  }

  /** The elements at one subscript of the first dimension, counted from 0. */
  public List<?> item(int index) {
    int width = size() / lengths[0];
    return elements.subList(index * width, (index + 1) * width);
  }

  /** Where the elements of a block within its bounds lie in this list, in order. */
  public IntStream offsetsOf(int[] starts, int[] sizes) {
    return IntStream.range(0, countOf(sizes, starts)).map(index -> {
      int offset = 0;
      int stride = 1;
      for (int dimension = lengths.length - 1, rest = index; dimension >= 0; dimension--) {
        offset += stride * (starts[dimension] - lowerBounds[dimension] + rest % sizes[dimension]);
        stride *= lengths[dimension];
        rest /= sizes[dimension];
      }
      return offset;
    });
  }

  /** The same shape, with each element but NULL converted. */
  public SqlArray map(Function<Object, @Nullable Object> conversion) {
    List<@Nullable Object> converted = new ArrayList<>(elements);
    converted.replaceAll(item -> item == null ? null : conversion.apply(item));
    return new SqlArray(converted, lengths, lowerBounds);
  }

  /** The elements, in a list of lists for each dimension but the last. */
  public List<@Nullable Object> nested() {
    List<?> level = elements;
    for (int dimension = lengths.length - 1; dimension > 0; dimension--) {
      level = Lists.partition(level, lengths[dimension]);
    }
    return Collections.unmodifiableList(level);
  }

  @Override
  public @Nullable Object get(int index) {
    return elements.get(index);
  }

  @Override
  public int size() {
    return elements.size();
  }
}
