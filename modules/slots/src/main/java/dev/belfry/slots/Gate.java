package dev.belfry.slots;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.Plugin;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Grants, holds back and counts one slot's leases. Its monitor is the slot's monitor. */
final class Gate<T> {
  private final Duration timeout;
  private final Consumer<T> stop;
  private final Supplier<BelfryException> unavailable;

  /** Instances that were replaced and still have leases. */
  @GuardedBy("this")
  private final Set<Lease<T>> retired = new HashSet<>();

  // Written under the monitor.
  private volatile @Nullable Lease<T> current;
  private volatile SlotState state = SlotState.VACANT;

  Gate(Duration timeout, Consumer<T> stop, Supplier<BelfryException> unavailable) {
    this.timeout = timeout;
    this.stop = stop;
    this.unavailable = unavailable;
  }

  @Nullable
  Lease<T> current() {
    return current;
  }

  SlotState state() {
    return state;
  }

  synchronized int leases() {
    Lease<T> lease = current;
    return (lease == null ? 0 : lease.holders())
        + retired.stream().mapToInt(Lease::holders).sum();
  }

  Lease<T> acquire() {
    Lease<T> lease = current;
    return lease != null && lease.tryAcquire() ? lease : awaitLease();
  }

  private synchronized Lease<T> awaitLease() {
    await(() -> state == SlotState.SERVING || state == SlotState.CLOSED, timeout);
    Lease<T> lease = current;
    if (lease != null && lease.tryAcquire()) {
      return lease;
    }
    if (state == SlotState.CLOSED) {
      throw new BelfryException(SqlState.CLOSED, "the engine has been closed");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new BelfryException(SqlState.CANCELLED, "interrupted while waiting for a plugin");
    }
    throw unavailable.get();
  }

  /**
   * Holds back new leases and waits for the others. Says whether they all ended in time or were
   * revoked, which is done under the monitor so that it cannot follow a {@link #reopen}.
   */
  synchronized boolean drain(Swap swap, Lease<T> lease, Duration limit, boolean revokes) {
    swap.checkAlive();
    lease.closeGate();
    state = SlotState.DRAINING;
    boolean drained = awaitIdle(lease, limit);
    swap.checkAlive();
    state = SlotState.HANDING_OVER;
    if (!drained && revokes) {
      lease.revoke();
    }
    return drained || revokes;
  }

  synchronized boolean awaitIdle(Lease<T> lease, Duration limit) {
    return await(() -> lease.holders() == 0, limit);
  }

  /** Lets the current instance serve, if it has a plugin. */
  synchronized void reopen() {
    Lease<T> lease = current;
    if (lease != null && lease.plugin() != null) {
      lease.openGate();
      state = SlotState.SERVING;
    } else {
      state = SlotState.VACANT;
    }
    notifyAll();
  }

  /** Puts an instance in place, and returns the one that it replaces, for {@link #retire}. */
  synchronized @Nullable Lease<T> install(@Nullable Plugin plugin, @Nullable T instance) {
    Lease<T> old = current;
    if (old != null) {
      old.closeGate();
    }
    current = instance == null ? null : new Lease<>(plugin, instance, this::drained);
    reopen();
    return old;
  }

  /** Stops a replaced instance, now or when its last lease ends. */
  void retire(Lease<T> lease) {
    synchronized (this) {
      retired.add(lease);
    }
    drained(lease);
  }

  /** Refuses all further leases, and retires the current instance. */
  void close() {
    Lease<T> old;
    synchronized (this) {
      old = install(null, null);
      state = SlotState.CLOSED;
    }
    if (old != null) {
      old.revoke();
      retire(old);
    }
  }

  private void drained(Lease<T> lease) {
    synchronized (this) {
      notifyAll();
      if (lease.holders() > 0 || !retired.remove(lease)) {
        return;
      }
    }
    stop.accept(lease.instance());
  }

  /** An interrupt ends the wait, and stays set. */
  @GuardedBy("this")
  private boolean await(BooleanSupplier condition, Duration limit) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long leftNanos = limit.toNanos() - (System.nanoTime() - startNanos);
      if (leftNanos <= 0) {
        return false;
      }
      try {
        NANOSECONDS.timedWait(this, leftNanos);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }
    return true;
  }
}
