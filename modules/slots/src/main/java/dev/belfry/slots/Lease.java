package dev.belfry.slots;

import dev.belfry.spi.Plugin;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The right to use a slot's instance. All holders of one instance share this object, so that a
 * lease allocates nothing: close it exactly once for each {@link Slot#acquire}, on any thread.
 *
 * @param <T> the running instance
 */
public final class Lease<T> implements AutoCloseable {
  private static final int GATED = Integer.MIN_VALUE;

  private final @Nullable Plugin plugin;
  private final T instance;
  private final Consumer<Lease<T>> onDrained;
  private final AtomicInteger holders = new AtomicInteger(GATED);
  private volatile boolean revoked;

  Lease(@Nullable Plugin plugin, T instance, Consumer<Lease<T>> onDrained) {
    this.plugin = plugin;
    this.instance = instance;
    this.onDrained = onDrained;
  }

  /** The instance, which is not stopped before this lease ends. */
  public T instance() {
    return instance;
  }

  /**
   * Whether the plugin has left and the slot has stopped waiting for this lease. A holder that can
   * still give up should, with {@link Slot#revoked}.
   */
  public boolean isRevoked() {
    return revoked;
  }

  @Override
  public void close() {
    if (holders.decrementAndGet() == GATED) {
      onDrained.accept(this);
    }
  }

  /** Null for a stand-in. */
  @Nullable
  Plugin plugin() {
    return plugin;
  }

  boolean tryAcquire() {
    for (int seen = holders.get(); seen >= 0; seen = holders.get()) {
      if (holders.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  int holders() {
    return holders.get() & ~GATED;
  }

  void closeGate() {
    holders.updateAndGet(seen -> seen | GATED);
  }

  void openGate() {
    revoked = false;
    holders.updateAndGet(seen -> seen & ~GATED);
  }

  void revoke() {
    revoked = true;
  }
}
