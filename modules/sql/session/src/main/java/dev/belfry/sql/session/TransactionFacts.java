package dev.belfry.sql.session;

import dev.belfry.api.Numeric;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.state.TransactionBlock;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What SQL knows of a session's transaction and the engine does not. No savepoint undoes it. */
final class TransactionFacts {
  /** It follows the clock's microseconds, and so goes on rising after a restart or a failover. */
  private static final AtomicLong LAST_ID = new AtomicLong();

  private record NewLabel(long enumOid, Numeric sortKey) {}

  private @Nullable WeakReference<WriteTransaction> subject;
  private long id;
  private @Nullable Set<NewLabel> newLabels;

  long idOf(WriteTransaction transaction) {
    turnTo(transaction);
    if (id == 0) {
      id = LAST_ID.accumulateAndGet(
          ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()),
          (last, now) -> Math.max(last + 1, now));
    }
    return id;
  }

  void withhold(WriteTransaction transaction, long enumOid, EnumLabel label) {
    turnTo(transaction);
    newLabels = newLabels == null ? new HashSet<>() : newLabels;
    newLabels.add(new NewLabel(enumOid, label.sortKey()));
  }

  boolean withholds(long enumOid, EnumLabel label, TransactionBlock block) {
    if (newLabels == null || !block.isOpen()) {
      return false;
    }
    turnTo(block.transaction());
    return newLabels != null && newLabels.contains(new NewLabel(enumOid, label.sortKey()));
  }

  private void turnTo(WriteTransaction transaction) {
    if (subject == null || subject.get() != transaction) {
      subject = new WeakReference<>(transaction);
      id = 0;
      newLabels = null;
    }
  }
}
