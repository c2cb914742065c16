package dev.belfry.engine.track;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import dev.belfry.api.TrackedChanges;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.slots.Lease;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.commit.Commit;
import dev.belfry.storage.commit.Delta;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One user's notes of the commits. Its fields are guarded by the monitor of {@link Trackers}. */
final class Tracker implements ChangeTracker {

  private static final Logger LOG = LoggerFactory.getLogger(Tracker.class);

  /** Reading a table again is about as cheap as looking up more keys than this holds. */
  private static final long MAX_NOTED_BYTES = 16 << 20;

  private static final int NOTES_PER_BUDGET = 32;

  /** So that few commits call the budget. */
  private static final long RESERVED_STEP_BYTES = 64 << 10;

  private final Trackers trackers;
  private final long databaseId;
  private final Supplier<Lease<Storage>> storage;
  private final Runnable onChange;
  private final Set<Long> watched = new HashSet<>();
  private final AtomicBoolean signalDue = new AtomicBoolean();
  private final Reservation memory;

  /** Those of the notes. They are reserved outside the monitor, where caches may have to shrink. */
  private volatile long notedBytes;

  /** The OIDs of the watched tables by their trees, in the catalog {@link #resolvedIn}. */
  private final Map<Long, Long> oidByTree = new HashMap<>();

  private @Nullable Catalog resolvedIn;
  private @Nullable Notes notes;

  /** The last commit that it has seen; negative before the first. */
  private long commitNumber = -1;

  private boolean closed;

  Tracker(Trackers trackers, long databaseId, Supplier<Lease<Storage>> storage, Runnable onChange) {
    this.trackers = trackers;
    this.databaseId = databaseId;
    this.storage = storage;
    this.onChange = onChange;
    this.memory = trackers.memory.reserve("the keys of tracked commits");
  }

  @Override
  public void watch(long tableOid) {
    synchronized (trackers) {
      if (watched.add(tableOid) && resolvedIn != null) {
        resolve(tableOid, resolvedIn);
      }
    }
  }

  @Override
  public void unwatch(long tableOid) {
    synchronized (trackers) {
      watched.remove(tableOid);
      oidByTree.values().remove(tableOid);
    }
  }

  @Override
  public TrackedChanges take() {
    Lease<Storage> lease = storage.get();
    try {
      synchronized (trackers) {
        if (closed) {
          throw new BelfryException(SqlState.CLOSED, "the change tracker has been closed");
        }
        Version newest = lease.instance().acquire();
        noteGapBefore(newest);
        Notes taken = notes;
        notes = null;
        notedBytes = 0;
        memory.close();
        return new NetChanges(
            taken,
            new HeldVersion(lease, newest, databaseId),
            taken != null && taken.hasDefinitions ? Set.copyOf(watched) : Set.of());
      }
    } catch (RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  @Override
  public void close() {
    Notes dropped;
    synchronized (trackers) {
      closed = true;
      trackers.remove(this);
      dropped = notes;
      notes = null;
      notedBytes = 0;
    }
    memory.close();
    if (dropped != null) {
      dropped.close();
    }
  }

  /** Notes a group that is about to follow a version. */
  void note(Version before, List<Commit> group) {
    noteGapBefore(before);
    commitNumber += group.size();
    resolveAllIn(Catalog.of(before));
    for (int i = 0; i < group.size(); i++) {
      note(before, group.get(i).changes());
    }
  }

  /** Calls back once for each time that there have come to be notes. */
  void afterPublishing() {
    long uncovered = notedBytes - memory.bytes();
    if (uncovered > RESERVED_STEP_BYTES) {
      memory.overdraw(uncovered);
      if (notedBytes == 0) {
        memory.close(); // they have been taken meanwhile
      }
    }
    if (signalDue.get() && signalDue.getAndSet(false)) {
      try {
        onChange.run();
      } catch (RuntimeException | Error e) { // publishing cannot fail
        LOG.warn("the callback of a change tracker failed", e);
      }
    }
  }

  /**
   * A tree that the group itself makes is not found here, but its table has then been redefined.
   */
  private void note(Version before, Changes changes) {
    if (changes.metadata() != null) {
      notes(before).hasDefinitions = true;
    }
    boolean concerns = false;
    for (TreeChanges tree : changes.trees()) {
      Long oid = tree.holdsRows() ? oidByTree.get(tree.treeId()) : null;
      if (oid != null) {
        notes(before).add(oid, tree.changes());
        concerns = true;
      }
    }
    for (Delta delta : changes.deltas()) {
      Long oid = oidByTree.get(delta.treeId());
      if (oid != null) {
        notes(before).add(oid, delta, before);
        concerns = true;
      }
    }
    if (concerns) {
      notes(before).commits++;
      notedBytes = notes(before).bytes;
    }
  }

  private void noteGapBefore(Version version) {
    if (commitNumber >= 0 && commitNumber != version.commitNumber()) {
      notes(version).hasGap = true;
      notes(version).hasDefinitions = true;
    }
    commitNumber = version.commitNumber();
  }

  private Notes notes(Version before) {
    if (notes == null) {
      notes = new Notes(
          before, Math.min(MAX_NOTED_BYTES, trackers.memory.limitBytes() / NOTES_PER_BUDGET));
      signalDue.set(true);
    }
    return notes;
  }

  private void resolveAllIn(Catalog catalog) {
    if (catalog != resolvedIn) {
      resolvedIn = catalog;
      oidByTree.clear();
      watched.forEach(oid -> resolve(oid, catalog));
    }
  }

  private void resolve(long oid, Catalog catalog) {
    TableEntry table = NetChanges.tableIn(catalog, databaseId, oid);
    if (table != null) {
      oidByTree.put(table.treeId(), oid);
    }
  }
}
