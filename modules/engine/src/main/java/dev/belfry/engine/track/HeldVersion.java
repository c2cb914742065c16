package dev.belfry.engine.track;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.SqlState;
import dev.belfry.slots.Lease;
import dev.belfry.slots.Slot;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import java.util.concurrent.atomic.AtomicInteger;

/** One hold on a version, and on the storage that it is of. */
public final class HeldVersion implements DatabaseSnapshot {

  final Version version;
  final long databaseId;

  private final Lease<Storage> lease;

  /** The holds that share the version and the lease. */
  private final AtomicInteger holds;

  @GuardedBy("this")
  private boolean closed;

  /** Takes over both. */
  HeldVersion(Lease<Storage> lease, Version version, long databaseId) {
    this(lease, version, databaseId, new AtomicInteger(1));
  }

  private HeldVersion(Lease<Storage> lease, Version version, long databaseId, AtomicInteger holds) {
    this.lease = lease;
    this.version = version;
    this.databaseId = databaseId;
    this.holds = holds;
  }

  /** The version, which the caller closes, for a transaction of this database on this storage. */
  public synchronized Version acquireFor(long database, Storage storage) {
    checkOpen();
    if (database != databaseId) {
      throw new BelfryException(SqlState.INVALID_PARAMETER, "the snapshot is of another database");
    }
    if (storage != lease.instance()) {
      throw Slot.revoked("index");
    }
    version.retain();
    return version;
  }

  @Override
  public long commitNumber() {
    return version.commitNumber();
  }

  @Override
  public synchronized DatabaseSnapshot share() {
    checkOpen();
    holds.incrementAndGet();
    return new HeldVersion(lease, version, databaseId, holds);
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    if (holds.decrementAndGet() == 0) {
      try (lease) {
        version.close();
      }
    }
  }

  @GuardedBy("this")
  private void checkOpen() {
    if (closed) {
      throw new BelfryException(SqlState.WRONG_STATE, "the snapshot has been closed");
    }
  }
}
