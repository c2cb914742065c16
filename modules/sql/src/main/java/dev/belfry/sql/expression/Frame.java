package dev.belfry.sql.expression;

import dev.belfry.api.Reservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement: its session, its parameters and the row at hand. */
public final class Frame {
  private static final int UNRESERVED_BYTES = 4 << 10;

  private final List<Reservation> reservations = new ArrayList<>(0);
  private @Nullable Reservation computed;
  private long computedBytes;
  public final Environment environment;
  final @Nullable Object[] parameters;
  Values row = Values.NONE;
  private @Nullable Map<Object, Object> remembered;

  public Frame(Environment environment, @Nullable Object[] parameters) {
    this.environment = environment;
    this.parameters = parameters;
  }

  /** Makes this the row at hand. */
  public Frame at(Values values) {
    row = values;
    releaseComputed();
    return this;
  }

  /** A reservation that ends with the run at the latest. */
  public Reservation reserve(String purpose) {
    Reservation reservation = environment.reserve(purpose);
    reservations.add(reservation);
    return reservation;
  }

  /** Reserves for a value that is about to be computed, until the next row is at hand. */
  public void reserveComputed(long bytes) {
    computedBytes += bytes;
    if (computedBytes > UNRESERVED_BYTES) {
      computed = computed == null ? reserve("the values of one row") : computed;
      computed.resize(computedBytes);
    }
  }

  /** Gives back all that the run has reserved. */
  public void close() {
    reservations.forEach(Reservation::close);
    reservations.clear();
    remembered = null;
    row = Values.NONE;
  }

  public void releaseComputed() {
    if (computedBytes > UNRESERVED_BYTES && computed != null) {
      computed.close();
    }
    computedBytes = 0;
  }

  /** Computes something once per run. */
  @SuppressWarnings("unchecked") // a key is always used with the same supplier
  <T> T once(Object key, Supplier<T> supplier) {
    if (remembered == null) {
      remembered = new HashMap<>();
    }
    Map<Object, Object> values = remembered;
    Object value = values.get(key);
    if (value == null) {
      value = supplier.get();
      values.put(key, value);
    }
    return (T) value;
  }
}
