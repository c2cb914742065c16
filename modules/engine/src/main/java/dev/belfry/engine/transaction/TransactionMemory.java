package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.Setting;
import dev.belfry.api.SqlState;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the heap that all open transactions together hold in staged rows and locks. */
final class TransactionMemory {
  static final Setting<Long> LIMIT = Setting.bytes(
      "belfry.transaction_memory",
      Math.max(1, (Runtime.getRuntime().maxMemory() >> 20) / 4) + "MB",
      1 << 20,
      "The heap that all open transactions may hold in rows and locks; one may hold 2GB.");

  /** Shares grow in these steps, and the first is free, so small transactions share no counter. */
  private static final long STEP_BYTES = 8 << 10;

  /** Keeps a log record, which is at most half of what is counted, within one array. */
  private static final long MAX_SHARE_BYTES = 2L << 30;

  private final long limitBytes;
  private final AtomicLong taken = new AtomicLong();

  TransactionMemory(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  long limitBytes() {
    return Math.min(limitBytes, MAX_SHARE_BYTES);
  }

  /** One transaction's part. For one thread at a time. */
  final class Share {
    private final Reservation reservation;
    private long heldBytes;

    Share(Reservation reservation) {
      this.reservation = reservation;
    }

    void shrinkTo(long bytes) {
      resize(Math.min(bytes, heldBytes));
    }

    /** Grows or shrinks to cover {@code bytes}. Only growing can fail. */
    void resize(long bytes) {
      long wanted = bytes / STEP_BYTES * STEP_BYTES;
      long growth = wanted - heldBytes;
      if (growth == 0) {
        return;
      }
      long total = taken.addAndGet(growth);
      if (growth > 0 && (total > limitBytes || wanted > MAX_SHARE_BYTES)) {
        taken.addAndGet(-growth);
        throw new BelfryException(
            SqlState.LIMIT_EXCEEDED,
            ("the transaction is too large: it needs %d bytes of memory, others hold %d, and the"
                    + " limit is %d (%s). Commit in smaller steps, or use a bulk load.")
                .formatted(bytes, total - wanted, limitBytes(), LIMIT.key()));
      }
      try {
        reservation.resize(wanted);
      } catch (BelfryException e) {
        taken.addAndGet(-growth);
        throw e;
      }
      heldBytes = wanted;
    }
  }
}
