package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reorders the items of an array's first dimension. */
@SqlTraits(volatility = IMMUTABLE)
final class Reordering {
  private Reordering() {}

  @SqlFunction
  static List<?> arrayReverse(List<?> array, CallContext context) {
    return reordered(array, Collections::reverse, context);
  }

  @SqlFunction
  static List<?> arraySort(
      @Named("array") List<?> array,
      @Named("descending") @Default("false") boolean descending,
      SqlType type,
      CallContext context) {
    return arraySort(array, descending, descending, type, context);
  }

  @SqlFunction
  static List<?> arraySort(
      @Named("array") List<?> array,
      @Named("descending") boolean descending,
      @Named("nulls_first") boolean nullsFirst,
      SqlType type,
      CallContext context) {
    return reordered(
        array,
        items -> {
          if (items.size() > 1) {
            items.sort(orderOfItems(SqlArray.of(array), type, descending, nullsFirst));
          }
        },
        context);
  }

  @SqlFunction
  @SqlTraits
  static List<?> arrayShuffle(List<?> array, CallContext context) {
    return reordered(array, Reordering::shuffle, context);
  }

  @SqlFunction
  @SqlTraits
  static List<?> arraySample(List<?> array, int count, CallContext context) {
    int length = array.isEmpty() ? 0 : SqlArray.of(array).length(0);
    if (count < 0 || count > length) {
      throw SqlError.BAD_PARAMETER.because(
          "array_sample can take 0 to %d items, not %d".formatted(length, count));
    }
    List<?> shuffled = arrayShuffle(array, context);
    return Bounds.reshaped(
        shuffled.subList(0, array.size() / Math.max(1, length) * count), array, 1);
  }

  /** An item of several dimensions is never NULL, and compares as an array. */
  private static Comparator<List<?>> orderOfItems(
      SqlArray array, SqlType type, boolean descending, boolean nullsFirst) {
    Comparator<Object> rising =
        (array.dimensions() > 1 ? type.array().orElseThrow() : type).requireOrder();
    Comparator<Object> values = descending ? rising.reversed() : rising;
    if (array.dimensions() > 1) {
      return values::compare;
    }
    return Comparator.comparing(
        item -> item.get(0),
        nullsFirst ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
  }

  private static void shuffle(List<List<?>> items) {
    Collections.shuffle(items, ThreadLocalRandom.current());
  }

  private static List<?> reordered(
      List<?> array, Consumer<List<List<?>>> change, CallContext context) {
    if (array.isEmpty()) {
      return array;
    }
    SqlArray shape = SqlArray.of(array);
    context.reserve((long) Long.BYTES * (array.size() + 4L * shape.length(0)));
    List<List<?>> items = new ArrayList<>(shape.length(0));
    for (int i = 0; i < shape.length(0); i++) {
      items.add(shape.item(i));
    }
    change.accept(items);
    List<@Nullable Object> elements = new ArrayList<>(array.size());
    items.forEach(elements::addAll);
    return Bounds.reshaped(elements, array, shape.lowerBound(0));
  }
}
