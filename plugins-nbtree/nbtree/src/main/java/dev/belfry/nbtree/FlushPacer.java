package dev.belfry.nbtree;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Flushes a long run of page writes piece by piece, so that no commit's flush waits long behind it.
 * While commits are arriving it also rests after each piece, which leaves them most of the disk and
 * of a core. Commits that are held up by a full log make no versions, so the resting then stops.
 * For one thread.
 */
final class FlushPacer {
  /** The pages in a piece while commits are arriving. */
  static final int BUSY_PAGES = 32;

  /** The pages in a piece otherwise, behind which only a first commit can wait. */
  static final int QUIET_PAGES = 256;

  private static final int RESTS_PER_FLUSH = 2;

  /** Keeps a slow disk's checkpoints from falling far behind its log. */
  private static final long MAX_REST_NANOS = MILLISECONDS.toNanos(5);

  private final Runnable flush;
  private final LongSupplier newestVersion;
  private long versionAtLastFlush;
  private int unflushed;

  FlushPacer(Runnable flush, LongSupplier newestVersion) {
    this.flush = flush;
    this.newestVersion = newestVersion;
    versionAtLastFlush = newestVersion.getAsLong();
  }

  void pageWritten() {
    if (++unflushed % BUSY_PAGES != 0) {
      return;
    }
    long version = newestVersion.getAsLong();
    boolean busy = version != versionAtLastFlush;
    if (busy || unflushed == QUIET_PAGES) {
      versionAtLastFlush = version;
      unflushed = 0;
      long startNanos = System.nanoTime();
      flush.run();
      if (busy) {
        LockSupport.parkNanos(
            Math.min(MAX_REST_NANOS, RESTS_PER_FLUSH * (System.nanoTime() - startNanos)));
      }
    }
  }
}
