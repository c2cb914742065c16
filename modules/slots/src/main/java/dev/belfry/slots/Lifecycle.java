package dev.belfry.slots;

import dev.belfry.spi.Plugin;
import org.jspecify.annotations.Nullable;

/**
 * How one slot's instances start, hand over and stop. If any step before the end of
 * {@link #switchOver} throws, the new instance is stopped and the old one keeps serving.
 *
 * @param <P> the slot's plug point
 * @param <T> a running instance
 */
public interface Lifecycle<P extends Plugin, T> {
  /** Makes an instance, while any old one still serves. */
  T start(P plugin);

  /**
   * Brings {@code to} up to date, without harming {@code from}. It is called twice: for the bulk,
   * while {@code from} serves, and for the rest, behind the gate. Long work must report progress.
   */
  default void catchUp(T from, T to, Progress progress) {}

  /** Makes {@code to} the one in use. This step is short, and cannot be timed out or cancelled. */
  default void switchOver(@Nullable T from, T to) {}

  /** Forgets a swap that failed. A hung plugin may keep its instance from ever being stopped. */
  default void swapFailed() {}

  /** Stops an instance that was replaced, or never served, and has no lease. */
  void stop(T instance);

  /**
   * Makes an instance that needs no plugin, to keep the contents while the slot is vacant. It is
   * handed over to and from like any other, but is never leased. Null if there is nothing to keep.
   */
  default @Nullable T startStandIn() {
    return null;
  }

  /** Whether leases must end before the switch. If not, they finish on the old instance. */
  default boolean drains() {
    return true;
  }

  /** Whether a plugin of another name may serve while the chosen one is missing. */
  default boolean fallsBack() {
    return true;
  }
}
