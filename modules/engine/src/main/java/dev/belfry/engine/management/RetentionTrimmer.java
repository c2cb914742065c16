package dev.belfry.engine.management;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.Retention;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.plugins.IndexSlot;
import dev.belfry.engine.retain.ChannelTree;
import dev.belfry.slots.Lease;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what retained channels need no longer keep, in small commits of its own. */
public final class RetentionTrimmer {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionTrimmer.class);

  /**
   * The pause between sweeps. It is also the age below which nothing goes, so that a listener that
   * keeps up survives a commit larger than its channel's retention.
   */
  private static final long INTERVAL_MILLIS = 250;

  /** Keeps each commit's turn to a few milliseconds. */
  private static final int ENTRIES_PER_COMMIT = 2048;

  private final IndexSlot index;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
          .setNameFormat("belfry-retention")
          .setDaemon(true)
          .build());

  /** So that a lasting fault is logged once. */
  private boolean failing;

  private record Target(long databaseId, ChannelEntry channel) {
    /** False once it has been dropped, or given a retention that may be longer. */
    boolean isIn(Catalog catalog) {
      return catalog.treeIds().contains(channel.id())
          && channel.equals(catalog.database(databaseId).channels().find(channel.name()));
    }
  }

  public RetentionTrimmer(IndexSlot index) {
    this.index = index;
    var unused =
        thread.scheduleWithFixedDelay(this::sweep, INTERVAL_MILLIS, INTERVAL_MILLIS, MILLISECONDS);
  }

  public void close() {
    thread.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(thread);
  }

  private void sweep() {
    if (index.latest().isFollower()) {
      return; // The leader trims for all.
    }
    List<Target> left = new ArrayList<>();
    for (DatabaseEntry database : Catalog.of(index.latest()).databases()) {
      for (ChannelEntry entry : database.channels().all()) {
        Retention retention = entry.channel().retention();
        if (retention.age().isPresent() || retention.bytes().isPresent()) {
          left.add(new Target(database.id(), entry));
        }
      }
    }
    long nowMillis = System.currentTimeMillis();
    Set<Throwable> failures = new HashSet<>();
    while (!left.isEmpty()) { // In turns, so that one channel's backlog delays no other.
      left.removeIf(target -> !trimSome(target, nowMillis, failures));
    }
    if (!failures.isEmpty() && !failing) {
      LOG.warn(
          "a retained channel cannot be trimmed for now: {}",
          failures.iterator().next().toString());
    }
    failing = !failures.isEmpty();
  }

  /** Says whether it removed anything. */
  private boolean trimSome(Target target, long nowMillis, Set<Throwable> failures) {
    ChannelEntry channel = target.channel();
    if (thread.isShutdown() || index.plugin().isEmpty()) {
      return false;
    }
    try (Lease<Storage> lease = index.lease()) {
      // A crash that undoes a trim loses nothing.
      Storage.Mode unflushed = new Storage.Mode(false, true, lease.instance().leadership());
      List<Change> removals;
      try (Version version = lease.instance().acquire()) {
        if (!target.isIn(Catalog.of(version))) {
          return false;
        }
        removals = ChannelTree.of(version, channel)
            .trim(channel.channel().retention(), nowMillis, INTERVAL_MILLIS, ENTRIES_PER_COMMIT);
      }
      if (removals.isEmpty()) {
        return false;
      }
      Changes changes =
          new Changes(null, List.of(), List.of(new TreeChanges(channel.id(), false, removals)));
      Storage.await(lease.instance().commit(changes, Map.of(), () -> null, unflushed));
      return true;
    } catch (RuntimeException | Error e) { // Either would silently end the schedule.
      failures.add(e);
      return false;
    }
  }
}
