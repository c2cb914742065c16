package dev.belfry.sql.live.step;

import dev.belfry.api.Reservation;
import java.util.IdentityHashMap;
import java.util.function.Supplier;

/**
 * What the steps remember for one subscription, under one reservation. For one thread at a time.
 */
public final class Memory implements AutoCloseable {

  /** The budget is called only when the size has moved by so much. */
  private static final int STEP_BYTES = 4 << 10;

  private final Reservation reservation;
  private final IdentityHashMap<Object, Object> states = new IdentityHashMap<>(2);
  private long bytes;
  private long reservedBytes;

  public Memory(Reservation reservation) {
    this.reservation = reservation;
  }

  /** Takes more, or with a negative number less. Fails if the budget has no room. */
  public void change(long growth) {
    bytes += growth;
    if (Math.abs(bytes - reservedBytes) >= STEP_BYTES) {
      settle();
    }
  }

  /** Reserves to the byte, since many small subscriptions add up. */
  public void settle() {
    if (bytes != reservedBytes) {
      reservation.resize(bytes);
      reservedBytes = bytes;
    }
  }

  @Override
  public void close() {
    states.clear();
    bytes = 0;
    settle();
  }

  @SuppressWarnings("unchecked") // each owner asks with one supplier
  <T> T stateOf(Object owner, Supplier<T> initial) {
    return (T) states.computeIfAbsent(owner, absent -> initial.get());
  }
}
