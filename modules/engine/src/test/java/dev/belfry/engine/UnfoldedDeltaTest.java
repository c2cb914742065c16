package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import dev.belfry.testkit.SimulatedDisk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large commit that stays a delta, because the store has no room for background work. */
class UnfoldedDeltaTest {
  private static final int ROWS = 2_000;

  private final Plugins plugins = EngineProvider.discoverPlugins();
  private final TreeMap<Long, Long> expected = new TreeMap<>();
  private volatile boolean foldsRefused;
  private volatile Runnable beforeFoldStep = () -> {};
  private SimulatedDisk disk = new SimulatedDisk(1);
  private Belfry belfry;
  private Database db;

  @BeforeEach
  void commitADeltaAndThenSmallChangesToItsKeys() {
    plugins.add(new CrampedPlugin());
    open();
    belfry.management().usePlugin("index", "cramped");
    foldsRefused = true;
    db.createIfAbsent(ACCOUNTS, BY_CODE, BY_CENTS);
    LongStream.range(0, 5).forEach(id -> db.write(tx -> set(tx, id, 0)));
    db.write(tx -> {
      LongStream.range(1, ROWS).forEach(id -> set(tx, id, 1));
      delete(tx, 2);
      delete(tx, 3);
    });
    db.write(tx -> {
      set(tx, 1, 7);
      set(tx, 2, 7);
      delete(tx, 4);
      delete(tx, 5);
    });
    assertThat(unfolded()).isEqualTo(3);
    assertAsExpected();
  }

  @AfterEach
  void close() {
    belfry.close();
  }

  @Test
  void foldingResumesWhenThereIsRoomAndChangesNothing() {
    assertFails(
        SqlState.DISK_FULL,
        () -> db.write(tx -> LongStream.range(9, ROWS).forEach(id -> tx.delete(account(id)))));
    assertFoldsToTheSame();
  }

  @Test
  void largeCommitWaitsForAFoldThatHasResumed() {
    CountDownLatch secondStep = new CountDownLatch(2);
    CountDownLatch resume = new CountDownLatch(1);
    try (WriteTransaction tx = db.beginWrite(Isolation.READ_COMMITTED)) {
      LongStream.range(9, ROWS).forEach(id -> delete(tx, id));
      beforeFoldStep = () -> {
        secondStep.countDown();
        if (secondStep.getCount() == 0) {
          awaitOrFail(resume);
        }
      };
      foldsRefused = false;
      awaitOrFail(secondStep);
      CompletableFuture<Void> commit = tx.commitAsync();
      awaitOrFail("the commit to wait", () -> commit.isDone() || isALargeCommitWaiting());
      resume.countDown();
      commit.join();
    }
    assertFoldsToTheSame();
  }

  @Test
  void foldingGoesOnFromWhereItWasRefused() {
    long checkpoints = EngineTestBase.statistic(belfry, "checkpoints");
    AtomicLong roomUsedAt = new AtomicLong(-1);
    beforeFoldStep = () -> { // each checkpoint frees room for one step
      long now = EngineTestBase.statistic(belfry, "checkpoints");
      if (roomUsedAt.getAndSet(now) == now) {
        throw new BelfryException(SqlState.DISK_FULL, "no room");
      }
    };
    foldsRefused = false;
    awaitOrFail("the first fold", () -> unfolded() < 3);
    assertThat(EngineTestBase.statistic(belfry, "checkpoints")).isGreaterThan(checkpoints);
    assertAsExpected();
  }

  private static boolean isALargeCommitWaiting() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("belfry-slow-commit")
            && thread.getState() == Thread.State.TIMED_WAITING);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void crashKeepsItInTheLogOrInACheckpoint(boolean checkpointed) {
    if (checkpointed) {
      belfry.management().checkpoint();
    }
    SimulatedDisk left = disk.image();
    belfry.close();
    disk = left;
    open();
    assertThat(unfolded()).isEqualTo(3);
    assertAsExpected();
    assertFoldsToTheSame();
  }

  @Test
  void backupHasIt(@TempDir Path folder) throws IOException {
    belfry.management().backup(folder.resolve("copy"));
    belfry.close();
    belfry = Engine.open(Directory.of(folder.resolve("copy")), Settings.defaults(), plugins);
    db = belfry.database("belfry");
    assertAsExpected();
    assertFoldsToTheSame();
  }

  @Test
  void swapCopiesItFolded() {
    belfry.management().usePlugin("index", "memory");
    assertThat(unfolded()).isZero();
    assertAsExpected();
  }

  @Test
  void itGoesWithItsTree() {
    db.write(tx -> tx.drop(BY_CENTS));
    assertThat(unfolded()).isEqualTo(2);
    db.write(tx -> tx.truncate(ACCOUNTS));
    assertThat(unfolded()).isZero();
    assertThat(db.read(Fixtures::ids).isEmpty()).isTrue();
  }

  private void set(WriteTransaction tx, long id, long cents) {
    tx.upsert(account(id, id + "/" + cents, cents));
    expected.put(id, cents);
  }

  private void delete(WriteTransaction tx, long id) {
    tx.delete(account(id));
    expected.remove(id);
  }

  private void assertFoldsToTheSame() {
    foldsRefused = false;
    awaitOrFail("the fold", () -> unfolded() == 0);
    assertAsExpected();
  }

  private void assertAsExpected() {
    Map<Long, Long> found = new TreeMap<>();
    try (ReadTransaction tx = db.beginRead()) {
      tx.scan(Scan.of(ACCOUNTS)).forEach(row -> found.put(row.get(ID), row.get(CENTS)));
      assertThat(Fixtures.faults(tx)).isEmpty();
    }
    assertThat(found).isEqualTo(expected);
  }

  private long unfolded() {
    return EngineTestBase.statistic(belfry, "unfolded_deltas");
  }

  private void open() {
    Settings settings = Settings.defaults().with("belfry.transaction_memory", "1MB");
    belfry = Engine.open(disk.root(), settings, plugins);
    db = belfry.database("belfry");
  }

  private final class CrampedPlugin implements IndexPlugin {
    private final IndexPlugin nbtree =
        plugins.named(IndexPlugin.class, "nbtree").get(0);

    @Override
    public String name() {
      return "cramped";
    }

    @Override
    public Store create(Directory directory, Settings settings) {
      return cramped(nbtree.create(directory, settings));
    }

    @Override
    public Store open(Directory directory, Settings settings) {
      return cramped(nbtree.open(directory, settings));
    }

    private Store cramped(Store store) {
      return Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
        if (method.getName().equals("ensureRoom")
            && Thread.currentThread().getName().startsWith("belfry-index")) {
          if (foldsRefused) {
            throw new BelfryException(SqlState.DISK_FULL, "no room");
          }
          beforeFoldStep.run();
        }
        try {
          return method.invoke(store, arguments);
        } catch (InvocationTargetException e) {
          throw e.getCause();
        }
      });
    }
  }
}
