package dev.belfry.engine.slot;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.Plugin;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Lends out instances that cannot overlap, such as two stores on the same files. Its owner empties
 * it, stops the old instance, and only then starts the next. Any thread may take a lease; the other
 * calls come one at a time.
 *
 * @param <T> the running instance
 */
public final class Turnstile<T> {
  private final Duration patience;
  private final Gate<T> gate;

  /** {@code unavailable} makes the error for a caller that has waited in vain. */
  public Turnstile(Duration patience, Supplier<BelfryException> unavailable) {
    this.patience = patience;
    this.gate = new Gate<>(patience, instance -> {}, unavailable);
  }

  /** Takes a lease, as {@link Slot#acquire} does. */
  public Lease<T> acquire() {
    return gate.acquire();
  }

  /** Lets an instance serve. */
  public void fill(Plugin plugin, T instance) {
    gate.install(plugin, instance);
  }

  /** Holds back new leases, waits for a bounded time for the others, and revokes what is left. */
  public void empty() {
    Lease<T> lease = gate.current();
    if (lease != null) {
      gate.drain(new Swap(patience), lease, patience.dividedBy(2), true);
      gate.install(null, null);
    }
  }

  /** What it is doing. */
  public SlotState state() {
    return gate.state();
  }

  /** How many leases are held on the instance that serves. */
  public int leases() {
    return gate.leases();
  }

  /** Refuses all further leases, also to those who are waiting for one. */
  public void close() {
    gate.close();
  }
}
