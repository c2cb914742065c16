package dev.belfry.sql.spi;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The values of an {@linkplain SqlAggregate.Kind#ORDERED_SET ordered set}, to take percentiles of.
 */
public final class Percentiles {
  private final SqlType type;
  private final List<Object> values = new ArrayList<>();

  /** Gives the value that lies some share of the way from one to the next. */
  @ConsumerType
  public interface Interpolation {
    /** The share is above 0 and below 1. */
    Object between(Object lower, Object upper, double share);
  }

  private Percentiles(SqlType type) {
    this.type = type;
  }
  /** An empty set of values of a type. */
  public static Percentiles of(SqlType type) {
    return new Percentiles(type);
  }
  /** Keeps the next value in the order. */
  public void add(Object value, CallContext context) {
    context.reserve(type.heapBytes(value));
    values.add(value);
  }
  /** The first value at or beyond a fraction of them; null if there is none. */
  public @Nullable Object discrete(double fraction) {
    int count = (int) Math.ceil(checked(fraction) * values.size());
    return values.isEmpty() ? null : values.get(Math.max(0, count - 1));
  }
  /** The value at a fraction of the way from the first to the last; null if there is none. */
  public @Nullable Object continuous(double fraction, Interpolation interpolation) {
    double position = checked(fraction) * (values.size() - 1);
    if (values.isEmpty()) {
      return null;
    }
    int lower = (int) position;
    return position == lower
        ? values.get(lower)
        : interpolation.between(values.get(lower), values.get(lower + 1), position - lower);
  }
  /** A percentile for each of an array of fractions, in its shape; null if there is no value. */
  public @Nullable List<@Nullable Object> each(
      List<?> fractions, DoubleFunction<@Nullable Object> percentile) {
    return values.isEmpty()
        ? null
        : SqlArray.of(fractions).map(fraction -> percentile.apply((Double) fraction));
  }

  private static double checked(double fraction) {
    if (fraction >= 0 && fraction <= 1) {
      return fraction;
    }
    throw SqlError.NUMBER_OUT_OF_RANGE.because("a percentile is from 0 to 1, not " + fraction);
  }
}
