package dev.belfry.testkit.support;

import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** A budget that counts and never refuses, for a module that is tested without the engine. */
public final class UnboundedMemory implements MemoryBudget {
  private final AtomicLong reserved = new AtomicLong();

  /** With nothing reserved. */
  public UnboundedMemory() {}

  @Override
  public long limitBytes() {
    return Runtime.getRuntime().maxMemory();
  }

  @Override
  public long reservedBytes() {
    return reserved.get();
  }

  @Override
  public Reservation reserve(String purpose) {
    return new Share();
  }

  @Override
  public Reservation reserveForCache(String purpose, LongConsumer evict) {
    return new Share();
  }

  private final class Share implements Reservation {
    private long held;

    @Override
    public synchronized long bytes() {
      return held;
    }

    @Override
    public synchronized void grow(long bytes) {
      resize(held + bytes);
    }

    @Override
    public boolean tryGrow(long bytes) {
      grow(bytes);
      return true;
    }

    @Override
    public void growToLimit(long bytes) {
      grow(bytes);
    }

    @Override
    public void overdraw(long bytes) {
      grow(bytes);
    }

    @Override
    public synchronized void shrink(long bytes) {
      resize(Math.max(0, held - bytes));
    }

    @Override
    public synchronized void resize(long bytes) {
      reserved.addAndGet(bytes - held);
      held = bytes;
    }

    @Override
    public void close() {
      resize(0);
    }
  }
}
