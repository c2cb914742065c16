package dev.belfry.notify;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A few arrays that readers copy the queue into. One that is still in the core's cache costs a
 * fraction of a new one, and however many listeners or threads there are, none keeps its own.
 * Thread-safe.
 */
final class WindowPool {
  /** The most that is copied at once, unless one entry is larger. It fits a core's own cache. */
  static final int WINDOW_BYTES = 32 << 10;

  /** Up to this size, a new array is as cheap. */
  private static final int SMALL_BYTES = 1024;

  private final AtomicReferenceArray<byte[]> spares =
      new AtomicReferenceArray<>(2 * Runtime.getRuntime().availableProcessors());

  /** An array of at least this size and of arbitrary contents, which the caller then owns. */
  byte[] take(int size) {
    if (size <= SMALL_BYTES || size > WINDOW_BYTES) {
      return new byte[size];
    }
    byte[] spare = spares.getAndSet(placeOfThisThread(), null);
    return spare == null ? new byte[WINDOW_BYTES] : spare;
  }

  void giveBack(byte[] window) {
    if (window.length == WINDOW_BYTES) {
      spares.setRelease(placeOfThisThread(), window);
    }
  }

  private int placeOfThisThread() {
    return Math.floorMod(System.identityHashCode(Thread.currentThread()), spares.length());
  }
}
