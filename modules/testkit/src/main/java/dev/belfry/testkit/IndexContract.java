package dev.belfry.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import dev.belfry.spi.io.Directory;
import dev.belfry.testkit.support.Latches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every index plugin must do. A plugin's test extends this class. The system property
 * {@code belfry.seeds} sets how many seeds the random tests take. An instance serves one test at a
 * time, and a breach is an {@link AssertionError}.
 */
public abstract class IndexContract {
  private static final int SEEDS = Integer.getInteger("belfry.seeds", 2);

  /** For subclasses. */
  protected IndexContract() {}

  /** The plugin under test. */
  protected abstract IndexPlugin plugin();

  /** Settings under which a little data makes deep trees, and overflows any cache. */
  protected abstract Settings tinySettings();

  /** A key that sorts like the number. */
  public static byte[] key(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  @TestFactory
  Stream<DynamicTest> everySnapshotOfARandomHistoryKeepsItsVersion() {
    return forEachSeed(seed -> {
      SimulatedDisk disk = new SimulatedDisk(seed);
      IndexWorkload workload = new IndexWorkload(seed);
      Store store = plugin().create(disk.root(), settingsFor(seed));
      for (int life = 0; life < 3; life++) {
        runHistory(store, workload);
        store.close();
        store = plugin().open(disk.root(), settingsFor(seed));
        verifyNewest(store, workload.model);
      }
      store.close();
      assertThat(disk.openFiles()).isZero();
    });
  }

  private static void runHistory(Store store, IndexWorkload workload) {
    Random random = workload.random;
    List<Held> held = new ArrayList<>();
    for (int round = 0; round < 120; round++) {
      Snapshot snapshot = workload.commit(store, random.nextBoolean() ? 2 : 60);
      switch (random.nextInt(20)) {
        case 0 -> store.checkpoint(snapshot, key(round));
        case 1 -> store.compact(snapshot, key(round));
        default -> {}
      }
      if (random.nextInt(6) == 0) {
        held.add(new Held(snapshot, workload.model.copy()));
      } else {
        snapshot.close();
      }
      if (held.size() > 8) {
        held.remove(random.nextInt(held.size())).verifyAndClose();
      }
    }
    held.forEach(Held::verifyAndClose);
    try (Snapshot last = store.snapshot()) {
      store.checkpoint(last, key(last.versionNumber()));
    }
  }

  @TestFactory
  Stream<DynamicTest> readersCheckpointsAndBackupsRunBesideTheUpdater() {
    return forEachSeed(seed -> {
      SimulatedDisk disk = new SimulatedDisk(seed);
      IndexWorkload workload = new IndexWorkload(seed);
      try (Store store = plugin().create(disk.root(), tinySettings());
          Worker first = new Worker(held -> held.model.verify(held.snapshot));
          Worker second = new Worker(held -> held.model.verifyAndCheck(held.snapshot));
          Worker backups = new Worker(held -> verifyBackup(store, held));
          Worker checkpoints = new Worker(held -> {
            long versionNumber = held.model.versionNumber;
            if (versionNumber % 3 == 0) {
              store.compact(held.snapshot, key(versionNumber));
            } else {
              store.checkpoint(held.snapshot, key(versionNumber));
            }
            try (Store reopened = plugin().open(disk.image().root(), tinySettings())) {
              verifyNewest(reopened, held.model);
            }
          })) {
        List<Worker> workers = List.of(first, second, backups, checkpoints);
        for (int round = 0; round < 600; round++) {
          workload.commit(store, 12).close();
          workers.get(round % workers.size()).offer(store, workload.model);
        }
      }
    });
  }

  private void verifyBackup(Store store, Held held) {
    SimulatedDisk target = new SimulatedDisk(held.model.versionNumber);
    store.backup(held.snapshot, key(held.model.versionNumber), target.root());
    assertThat(target.openFiles()).isZero();
    try (Store copy = plugin().open(target.crash().root(), tinySettings())) {
      verifyNewest(copy, held.model);
    }
  }

  @TestFactory
  Stream<DynamicTest> aCrashAtAnyStepLeavesOneWholeCheckpoint() {
    return forEachSeed(seed -> new IndexCrashes(plugin(), settingsFor(seed), seed).run(false));
  }

  @Test
  void theCrashTestFailsWithoutFlushes() {
    assertThatThrownBy(() -> new IndexCrashes(plugin(), tinySettings(), 1).run(true))
        .hasMessageContaining("after a crash");
  }

  @Test
  void aFullDiskFailsCheckpointsButNotUpdatesOrReads() {
    SimulatedDisk disk = new SimulatedDisk(1);
    IndexWorkload workload = new IndexWorkload(1);
    try (Store store = plugin().create(disk.root(), tinySettings())) {
      checkpoint(store, workload.commit(store, 50));
      IndexModel saved = workload.model.copy();
      disk.limitTo(disk.usedBytes() + 10_000);
      Update update = store.update(++workload.model.versionNumber);
      for (int i = 0; i < 4000; i++) {
        byte[] value = new byte[i % 500 == 0 ? 20_000 : 300];
        update.put(99, key(i), value);
        workload.model.tree(99).put(key(i), value);
      }
      assertFails(SqlState.DISK_FULL, () -> checkpoint(store, update.finish()));
      try (Snapshot snapshot = store.snapshot();
          Store crashed = plugin().open(disk.image().root(), tinySettings())) {
        workload.model.verifyAndCheck(snapshot);
        verifyNewest(crashed, saved);
      }
      disk.freeSpace();
      store.ensureRoom();
      checkpoint(store, workload.commit(store, 50));
    }
    try (Store store = plugin().open(disk.crash().root(), tinySettings())) {
      verifyNewest(store, workload.model);
    }
  }

  @Test
  void aFlippedByteGivesRightDataOrAnErrorWithItsPlace() {
    SimulatedDisk disk = new SimulatedDisk(2);
    IndexWorkload workload = new IndexWorkload(2);
    try (Store store = plugin().create(disk.root(), tinySettings())) {
      for (int i = 0; i < 6; i++) {
        checkpoint(store, workload.commit(store, 30));
      }
    }
    List<Map.Entry<String, Long>> files = List.copyOf(disk.files().entrySet());
    int errors = 0;
    for (int flip = 0; flip < 1000; flip++) {
      Map.Entry<String, Long> file = files.get(flip % files.size());
      SimulatedDisk damaged = disk.copy();
      // Headers are small, so the first flips are aimed at them.
      long offset = flip < 100 ? flip : workload.random.nextLong(file.getValue());
      damaged.flipByte(file.getKey(), offset);
      try (Store store = plugin().open(damaged.root(), tinySettings());
          Snapshot snapshot = store.snapshot()) {
        assertThat(store.metadata()).isEqualTo(key(workload.model.versionNumber));
        workload.model.verify(snapshot);
      } catch (BelfryException e) {
        assertThat(e.code()).isEqualTo(SqlState.DATA_CORRUPTED);
        assertThat(e.getMessage()).contains(file.getKey(), "offset");
        errors++;
      }
      assertThat(damaged.openFiles()).isZero();
    }
    assertThat(errors).isPositive();
  }

  @Test
  void updatesGoOnWhileACheckpointFlushes() throws Exception {
    SimulatedDisk disk = new SimulatedDisk(3);
    IndexWorkload workload = new IndexWorkload(3);
    CountDownLatch flushing = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    try (Store store = plugin().create(disk.root(), tinySettings())) {
      workload.commit(store, 200).close();
      IndexModel saved = workload.model.copy();
      disk.beforeNextFlush(() -> {
        flushing.countDown();
        Latches.awaitOrFail(resume);
      });
      try (Worker checkpoints =
          new Worker(held -> store.checkpoint(held.snapshot, key(saved.versionNumber)))) {
        checkpoints.offer(store, saved);
        Latches.awaitOrFail(flushing);
        for (int i = 0; i < 30; i++) {
          workload.commit(store, 50).close();
        }
        resume.countDown();
      }
      try (Store reopened = plugin().open(disk.image().root(), tinySettings())) {
        verifyNewest(reopened, saved);
      }
    }
  }

  @Test
  void anInterruptHarmsNothingOnRealFiles(@TempDir Path path) throws IOException {
    IndexWorkload workload = new IndexWorkload(4);
    Thread.currentThread().interrupt();
    try {
      try (Store store = plugin().create(Directory.of(path), tinySettings())) {
        for (int i = 0; i < 3; i++) {
          checkpoint(store, workload.commit(store, 300));
        }
      }
      try (Store store = plugin().open(Directory.of(path), tinySettings())) {
        verifyNewest(store, workload.model);
      }
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void estimatesAndSplitKeysFollowTheData() {
    try (Store store = plugin().create(new SimulatedDisk(5).root(), Settings.defaults());
        TreeBuilder builder = store.build()) {
      for (int i = 0; i < 200_000; i++) {
        IndexWorkload.add(builder, key(i), new byte[40]);
      }
      try (BuiltTree built = builder.finish()) {
        Tree tree = built.tree();
        assertThat(tree.estimate(null, null)).isEqualTo(200_000);
        assertThat(tree.estimate(key(10_000), key(110_000))).isBetween(70_000L, 140_000L);
        assertThat(tree.estimate(key(190_000), null)).isBetween(7_000L, 14_000L);
        assertThat(tree.estimate(key(500), key(510))).isBetween(5L, 20L);
        assertThat(tree.estimate(key(600), key(500))).isZero();
        assertThat(tree.splitKeys(key(7), key(8), 4)).isEmpty();
        assertThat(tree.splitKeys(key(90_000), key(8), 4)).isEmpty();
        byte[] from = key(20_000);
        List<byte[]> cuts = tree.splitKeys(from, key(180_000), 4);
        assertThat(cuts).hasSize(3);
        for (byte[] cut : cuts) {
          assertThat(tree.estimate(from, cut)).isBetween(30_000L, 50_000L);
          from = cut;
        }
      }
    }
  }

  @Test
  void anAbsentTreeHasOneEmptyLeaf() {
    try (Store store = plugin().create(new SimulatedDisk(6).root(), tinySettings());
        Snapshot snapshot = store.snapshot();
        LeafCursor cursor = snapshot.tree(7).cursor()) {
      assertThat(store.metadata()).isEmpty();
      cursor.seekLast();
      cursor.moveTo(cursor.leafId());
      assertThat(cursor.count()).isZero();
      assertThat(cursor.locate(key(1), Long.BYTES)).isZero();
      assertThat(snapshot.tree(7).get(key(1))).isNull();
      assertThat(snapshot.tree(7).estimate(key(1), null)).isZero();
      assertThat(snapshot.tree(7).check()).isEmpty();
    }
  }

  @Test
  void badInputIsRefused() {
    SimulatedDisk disk = new SimulatedDisk(7);
    assertFails(SqlState.IO_ERROR, () -> plugin().open(disk.root(), tinySettings()));
    assertThat(disk.files()).isEmpty();
    Tree tree;
    try (Store store = plugin().create(disk.root(), tinySettings());
        TreeBuilder builder = store.build()) {
      byte[] tooLong = new byte[Store.MAX_KEY_BYTES + 1];
      assertFails(SqlState.LIMIT_EXCEEDED, () -> builder.add(tooLong, 0, tooLong.length, 0));
      builder.add(key(2), 0, Long.BYTES, 0);
      assertThatThrownBy(() -> builder.add(key(2), 0, Long.BYTES, 0))
          .hasMessageContaining("ascending");
      Update update = store.update(1);
      update.put(1, key(1), key(1));
      assertFails(SqlState.LIMIT_EXCEEDED, () -> update.put(1, tooLong, key(1)));
      tree = update.finish().tree(1);
    }
    assertFails(SqlState.CLOSED, () -> tree.get(key(1)));
  }

  /** Asserts that an action fails with this code. */
  protected static void assertFails(String code, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(BelfryException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  /** Checkpoints a snapshot with its commit number as the metadata, and closes it. */
  protected static void checkpoint(Store store, Snapshot snapshot) {
    try (snapshot) {
      store.checkpoint(snapshot, key(snapshot.versionNumber()));
    }
  }

  static void verifyNewest(Store store, IndexModel model) {
    assertThat(store.metadata())
        .isEqualTo(model.versionNumber == 0 ? new byte[0] : key(model.versionNumber));
    try (Snapshot snapshot = store.snapshot()) {
      model.verifyAndCheck(snapshot);
    }
  }

  private Settings settingsFor(long seed) {
    return seed % 2 == 0 ? Settings.defaults() : tinySettings();
  }

  private static Stream<DynamicTest> forEachSeed(LongConsumer test) {
    return LongStream.rangeClosed(1, SEEDS)
        .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> test.accept(seed)));
  }

  private record Held(Snapshot snapshot, IndexModel model) {
    void verifyAndClose() {
      try (snapshot) {
        model.verifyAndCheck(snapshot);
      }
    }
  }

  /** A thread that takes the newest version whenever it is idle, and reports failure on closing. */
  private static final class Worker implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Consumer<Held> job;
    private final List<Future<?>> jobs = new ArrayList<>();

    Worker(Consumer<Held> job) {
      this.job = job;
    }

    void offer(Store store, IndexModel model) {
      if (jobs.isEmpty() || jobs.get(jobs.size() - 1).isDone()) {
        Held held = new Held(store.snapshot(), model.copy());
        jobs.add(thread.submit(() -> {
          try (Snapshot snapshot = held.snapshot) {
            job.accept(held);
          }
        }));
      }
    }

    @Override
    public void close() {
      thread.shutdown();
      jobs.forEach(done -> assertThat(done).succeedsWithin(60, SECONDS));
    }
  }
}
