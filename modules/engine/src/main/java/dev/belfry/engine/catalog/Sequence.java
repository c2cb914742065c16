package dev.belfry.engine.catalog;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A counter that only rises. Each commit that drew from it logs its value, so a number that was
 * committed is never given out again. Thread-safe.
 */
public final class Sequence {
  private final long id;
  private final AtomicLong last;

  Sequence(long id, long last) {
    this.id = id;
    this.last = new AtomicLong(last);
  }

  public long id() {
    return id;
  }

  public long next() {
    return last.incrementAndGet();
  }

  public long last() {
    return last.get();
  }

  void advanceTo(long value) {
    last.accumulateAndGet(value, Math::max);
  }
}
