package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.SqlType;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The state of {@code min} or {@code max} for a type with an order. See {@link SqlAggregate}. */
public final class Extreme {
  private final SqlType type;
  private final Comparator<Object> order;
  private final int sign;
  private @Nullable Object best;
  private long reservedBytes;

  private Extreme(SqlType type, int sign) {
    this.type = type;
    this.order = type.requireOrder();
    this.sign = sign;
  }

  /** Keeps the smallest value. */
  public static Extreme smallest(SqlType type) {
    return new Extreme(type, -1);
  }

  /** Keeps the largest value. */
  public static Extreme largest(SqlType type) {
    return new Extreme(type, 1);
  }

  /** Of equal values, the later is kept. */
  public void add(Object value, CallContext context) {
    if (best == null || Integer.signum(order.compare(value, best)) != -sign) {
      long growth = type.heapBytes(value) - reservedBytes;
      if (growth > 0) {
        context.reserve(growth);
        reservedBytes += growth;
      }
      best = value;
    }
  }

  /** Null if there was no value. */
  public @Nullable Object result() {
    return best;
  }

  /** Adds the values of another. */
  public void merge(Extreme other, CallContext context) {
    if (other.best != null) {
      add(other.best, context);
    }
  }
}
