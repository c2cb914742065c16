package dev.belfry.storage.commit;

import static java.util.concurrent.atomic.AtomicIntegerFieldUpdater.newUpdater;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** Something that is freed when its last holder closes it. Its maker is the first holder. */
abstract class RefCounted implements AutoCloseable {
  private static final AtomicIntegerFieldUpdater<RefCounted> HOLDERS =
      newUpdater(RefCounted.class, "holders");

  private volatile int holders = 1;

  /** Adds a holder, unless the last one has already gone. */
  final boolean tryRetain() {
    for (int seen = holders; seen > 0; seen = holders) {
      if (HOLDERS.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Adds a holder. Only a holder may call this. */
  public final void retain() {
    HOLDERS.incrementAndGet(this);
  }

  /** Ends one hold. */
  @Override
  public final void close() {
    if (HOLDERS.decrementAndGet(this) == 0) {
      free();
    }
  }

  abstract void free();
}
