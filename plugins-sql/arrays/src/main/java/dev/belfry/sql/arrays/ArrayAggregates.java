package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.primitives.Ints;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates that give or take arrays. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class ArrayAggregates {
  private ArrayAggregates() {}

  @SqlAggregate
  @SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
  static Collected arrayAgg() {
    return new Collected();
  }

  @SqlAggregate
  static ExtremeArray min(CallTypes types) {
    return new ExtremeArray(Extreme.smallest(types.result()));
  }

  @SqlAggregate
  static ExtremeArray max(CallTypes types) {
    return new ExtremeArray(Extreme.largest(types.result()));
  }

  /** It only ever appends, so a result can be a view of the elements so far. */
  static final class Collected {
    private @Nullable Object[] elements = new Object[8];
    private int count;

    /** If arrays are collected, the first. */
    private @Nullable SqlArray shape;

    public void add(
        @OfType("anynonarray") @Nullable Object value, SqlType type, CallContext context) {
      SqlArray.checkCount(count + 1L);
      context.reserve(Long.BYTES + (value == null ? 0 : type.heapBytes(value)));
      if (count == elements.length) {
        elements = Arrays.copyOf(elements, 2 * count);
      }
      elements[count++] = value;
    }

    public void add(@Nullable List<?> array, SqlType type, CallContext context) {
      if (array == null) {
        throw SqlError.NULL_NOT_ALLOWED.because("array_agg cannot take a NULL array");
      }
      shape = shape == null ? SqlArray.of(array) : shape;
      if (array.isEmpty() || !shape.hasShapeOf(SqlArray.of(array))) {
        throw SqlError.BAD_SUBSCRIPT.because("array_agg needs arrays of one shape, and not empty");
      }
      for (Object value : array) {
        add(value, type, context);
      }
    }

    public @Nullable List<?> result() {
      List<?> all = Arrays.asList(elements).subList(0, count);
      if (shape == null) {
        return count == 0 ? null : all;
      }
      return SqlArray.of(
          all,
          Ints.concat(new int[] {count / shape.size()}, shape.lengths()),
          Ints.concat(new int[] {1}, shape.lowerBounds()));
    }
  }

  record ExtremeArray(Extreme best) {
    public void add(List<?> array, CallContext context) {
      best.add(array, context);
    }

    public @Nullable List<?> result() {
      return (List<?>) best.result();
    }
  }
}
