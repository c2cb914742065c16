package dev.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import org.jspecify.annotations.Nullable;

/** Runs a mixed workload, and at each of its steps recovers from a power cut and from a kill. */
final class IndexCrashes {
  private static final int ROUNDS = 14;

  private final IndexPlugin plugin;
  private final Settings settings;
  private final long seed;

  private IndexModel acknowledged = new IndexModel();
  private IndexModel attempted = acknowledged;
  private @Nullable AssertionError failure;

  IndexCrashes(IndexPlugin plugin, Settings settings, long seed) {
    this.plugin = plugin;
    this.settings = settings;
    this.seed = seed;
  }

  void run(boolean withoutFlushes) {
    SimulatedDisk disk = new SimulatedDisk(seed);
    IndexWorkload workload = new IndexWorkload(seed);
    try (Store store = plugin.create(disk.root(), settings)) {
      disk.ignoreFlushes(path -> withoutFlushes && !path.isEmpty());
      disk.beforeEachStep(step -> crash(disk, step));
      for (int round = 0; round < ROUNDS && failure == null; round++) {
        workload.commit(store, 25).close();
        try (Snapshot snapshot =
            round % 4 == 1 ? workload.replaceTree(store, 100) : workload.commit(store, 25)) {
          attempted = workload.model.copy();
          byte[] metadata = IndexContract.key(attempted.versionNumber);
          if (round % 3 == 2) {
            store.compact(snapshot, metadata);
          } else {
            store.checkpoint(snapshot, metadata);
          }
          acknowledged = attempted;
        }
      }
      crash(disk, disk.steps());
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void crash(SimulatedDisk disk, long step) {
    if (failure != null) {
      return;
    }
    try {
      recover(disk.image(), step % 8 == 0);
      // What a restart after a kill has shown must survive a power cut during or after it.
      SimulatedDisk killed = disk.copy();
      killed.beforeEachStep(recoveryStep -> recover(killed.image(), false));
      long shown;
      try (Store store = plugin.open(killed.root(), settings);
          Snapshot snapshot = store.snapshot()) {
        shown = snapshot.versionNumber();
      }
      assertThat(recover(killed.crash(), false)).isEqualTo(shown);
    } catch (RuntimeException | AssertionError e) {
      failure = new AssertionError("wrong after a crash at step " + step + " of " + disk, e);
    }
  }

  /** Verifies what a disk holds and, if asked, that the store can carry on from there. */
  private long recover(SimulatedDisk disk, boolean carryOn) {
    IndexWorkload workload;
    try (Store store = plugin.open(disk.root(), settings);
        Snapshot snapshot = store.snapshot()) {
      IndexModel model =
          snapshot.versionNumber() == attempted.versionNumber ? attempted : acknowledged;
      IndexContract.verifyNewest(store, model);
      if (!carryOn) {
        return model.versionNumber;
      }
      workload = new IndexWorkload(seed, model);
      IndexContract.checkpoint(store, workload.commit(store, 20));
    }
    try (Store store = plugin.open(disk.crash().root(), settings)) {
      IndexContract.verifyNewest(store, workload.model);
    }
    return workload.model.versionNumber;
  }
}
