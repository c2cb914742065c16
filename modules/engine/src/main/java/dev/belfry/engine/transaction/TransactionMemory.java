package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.Setting;
import dev.belfry.api.SqlState;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the heap that transactions hold in staged rows and locks, and tells them when to spill.
 */
final class TransactionMemory {
  static final Setting<Long> LIMIT = Setting.bytes(
      "belfry.transaction_memory",
      Math.max(1, (Runtime.getRuntime().maxMemory() >> 20) / 4) + "MB",
      1 << 20,
      "The heap that all open transactions hold in rows and locks before they use the disk.");

  /** Shares grow in these steps, and the first is free, so small transactions share no counter. */
  private static final long STEP_BYTES = 8 << 10;

  /** Less is not worth a tree, so only the memory budget can refuse it. */
  private static final long MIN_SPILL_BYTES = 128 << 10;

  /** Bounds how long a commit through the log holds up the next group. */
  private static final long MAX_SHARE_BYTES = 64 << 20;

  /** One transaction leaves room for others. */
  private static final int SHARES = 4;

  private final long limitBytes;
  private final long maxShareBytes;
  private final AtomicLong taken = new AtomicLong();

  TransactionMemory(long limitBytes) {
    this.limitBytes = limitBytes;
    this.maxShareBytes = Math.min(limitBytes / SHARES, MAX_SHARE_BYTES);
  }

  long limitBytes() {
    return limitBytes;
  }

  /** The most that one transaction holds before it spills. */
  long maxShareBytes() {
    return maxShareBytes;
  }

  /** One transaction's part. For one thread at a time. */
  final class Share {
    private final Reservation reservation;
    private long heldBytes;
    private boolean full;

    Share(Reservation reservation) {
      this.reservation = reservation;
    }

    /** Whether the transaction must spill before it does more. */
    boolean isFull() {
      return full;
    }

    /** Covers what exists already. Fails only if that is too little to spill and has no room. */
    void resize(long bytes) {
      long growth = bytes / STEP_BYTES * STEP_BYTES - heldBytes;
      if (growth > 0 && bytes < MIN_SPILL_BYTES) {
        reservation.grow(growth);
        count(growth);
      } else {
        overdraw(bytes);
      }
    }

    /** The same, but it cannot fail. */
    void overdraw(long bytes) {
      long growth = bytes / STEP_BYTES * STEP_BYTES - heldBytes;
      if (growth < 0) {
        reservation.shrink(-growth);
        count(growth);
        full = heldBytes > maxShareBytes;
      } else if (growth > 0) {
        boolean granted = reservation.tryGrow(growth);
        if (!granted) {
          reservation.overdraw(growth);
        }
        full |= count(growth) > limitBytes || heldBytes > maxShareBytes || !granted;
      }
    }

    /** Adds room for something large that is about to be made, until the next resizing. */
    boolean tryAdd(long bytes) {
      boolean granted = reservation.tryGrow(bytes);
      count(granted ? bytes : 0);
      return granted;
    }

    /** The same, or it fails. */
    void add(long bytes) {
      reservation.grow(bytes);
      count(bytes);
    }

    /** Checks what is left after a spill, which is the locks on names. */
    void spilled(long bytes) {
      overdraw(bytes);
      full = false;
      if (bytes > limitBytes) {
        throw new BelfryException(
            SqlState.LIMIT_EXCEEDED,
            ("the transaction has locked more tables, channels and positions than fit in %d bytes"
                    + " (%s). Commit in smaller steps.")
                .formatted(limitBytes, LIMIT.key()));
      }
    }

    private long count(long growth) {
      heldBytes += growth;
      return taken.addAndGet(growth);
    }
  }
}
