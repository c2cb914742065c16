package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.load;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.testkit.SimulatedDisk;
import dev.belfry.testkit.support.TestSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A disk that fills up, fails, or changes a byte. */
class DiskFaultTest extends EngineTestBase {
  private static final String PAGES = "index-1/pages";

  @Test
  void fullDiskRefusesWritesServesReadsAndRecovers() {
    restart("max_log_size=64kB", "cache_size=128kB");
    Listener listener = db.listen("bell");
    disk.limitTo(disk.usedBytes() + (200 << 10));
    List<Long> acknowledged = new ArrayList<>();
    assertFails(SqlState.DISK_FULL, () -> {
      for (long id = 0; id < 100_000; id++) {
        insertAndNotify(id);
        acknowledged.add(id);
      }
    });
    assertThat(committedIds()).isEqualTo(acknowledged);
    assertThat(listener.drain(100_000)).hasSameSizeAs(acknowledged);
    disk.freeSpace();
    insert(-1);
    belfry.management().checkpoint();
    crashAndRestart();
    assertThat(committedIds()).hasSize(acknowledged.size() + 1);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void fullDiskThatCopiesOnWriteRefusesCleanlyWhereverTheSpaceEnds() {
    insert(0);
    Listener listener = db.listen("bell");
    disk.copyOnWrite();
    for (long room = 0; room < 60; room += 7) {
      disk.freeSpace();
      insert(100 + room);
      disk.limitTo(disk.usedBytes() + room);
      assertFails(SqlState.DISK_FULL, () -> insertAndNotify(1));
      try (Belfry recovered = Fixtures.open(disk.image().root())) {
        assertThat(recovered.database("belfry").<List<Long>>read(Fixtures::ids))
            .isEqualTo(committedIds())
            .doesNotContain(1L);
      }
    }
    assertThat(listener.drain(10)).isEmpty();
    disk.freeSpace();
    insertAndNotify(1);
    assertThat(listener.drain(10)).hasSize(1);
    crashAndRestart();
    assertThat(committedIds()).contains(0L, 1L).hasSize(11);
  }

  @Test
  void bulkLoadThatDoesNotFitLeavesNothingWhereverTheSpaceEnds() {
    int refusals = 0;
    for (long room = 0; committedIds().isEmpty(); room += 40 << 10) {
      disk.limitTo(disk.usedBytes() + room);
      try {
        db.write(tx -> load(tx, LongStream.range(0, 6000)));
      } catch (BelfryException e) {
        assertThat(e.code()).as(e.getMessage()).isEqualTo(SqlState.DISK_FULL);
        refusals++;
      }
      disk.freeSpace();
      belfry.management().compact();
    }
    assertThat(refusals).isGreaterThan(5);
    crashAndRestart();
    assertThat(committedIds()).hasSize(6000);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void cleanlyClosedStoreOpensOnAFullDisk() {
    insert(1);
    belfry.close();
    disk.fillUp();
    restart();
    assertThat(committedIds()).containsExactly(1L);
    assertFails(SqlState.DISK_FULL, () -> insert(2));
  }

  @Test
  void commitThatDoesNotFitGivesBackTheSpaceThatItTried() {
    insert(1);
    restart();
    long used = disk.usedBytes();
    disk.limitTo(used + (100 << 10));
    assertFails(SqlState.DISK_FULL, () -> insert(LongStream.range(2, 3000).toArray()));
    assertThat(disk.usedBytes()).isEqualTo(used);
    belfry.close();
    disk.fillUp();
    restart();
    assertThat(committedIds()).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void failedFlushOrWriteOfTheLogIsNeverRetriedAndNeverAnnounced(boolean flush) {
    insert(1);
    Listener listener = db.listen("bell");
    if (flush) {
      disk.failFlushes(path -> path.endsWith(".log"));
    } else {
      disk.failWrites(path -> path.endsWith(".log"));
    }
    assertThat(assertFails(SqlState.OUTCOME_UNKNOWN, () -> insertAndNotify(2)).isRetryable())
        .isFalse();
    disk.heal();
    assertThat(assertFails(SqlState.IO_ERROR, () -> insert(3))).hasMessageContaining("restart");
    assertThat(listener.drain(10)).isEmpty();
    assertThat(committedIds()).containsExactly(1L);
    restart();
    List<Long> served = committedIds();
    crashAndRestart();
    assertThat(committedIds()).isEqualTo(served).isIn(List.of(1L), List.of(1L, 2L));
  }

  @Test
  void failedCheckpointFlushStopsWritesAndLosesNothing() {
    insert(1);
    disk.failFlushes(path -> path.contains("index-"));
    assertFails(SqlState.IO_ERROR, belfry.management()::checkpoint);
    disk.heal();
    assertFails(SqlState.IO_ERROR, () -> insert(2));
    restart();
    crashAndRestart();
    assertThat(committedIds()).containsExactly(1L);
  }

  @Test
  void closingAfterAFailedCheckpointStillFlushesLazyCommits() {
    restart("synchronous_commit=off");
    insert(1);
    disk.failFlushes(path -> path.contains("index-"));
    disk.beforeNextFlush(path -> path.contains("index-"), () -> insert(2));
    assertFails(SqlState.IO_ERROR, belfry.management()::checkpoint);
    belfry.close();
    for (int powerCut = 0; powerCut < 10; powerCut++) {
      try (Belfry opened = Fixtures.open(disk.image().root())) {
        assertThat(opened.database("belfry").<List<Long>>read(Fixtures::ids))
            .containsExactly(1L, 2L);
      }
    }
  }

  @Test
  void swapKeepsBothStoresIfSpaceEndsAfterTheManifestsRename() {
    insert(1);
    disk.beforeNextFlush(
        "belfry.manifest.tmp"::equals,
        () -> disk.beforeNextFlush(String::isEmpty, DiskFaultTest::failForLackOfSpace));
    assertFails(SqlState.DISK_FULL, () -> belfry.management().usePlugin("index", "memory"));
    assertFails(SqlState.IO_ERROR, () -> insert(2));
    restart();
    assertThat(committedIds()).containsExactly(1L);
  }

  @Test
  void damageInTheMiddleOfTheLogIsReportedWithFileAndOffset() {
    restart();
    LongStream.range(0, 20).forEach(this::insert);
    SimulatedDisk damaged = disk.image();
    String segment = damaged.files().keySet().stream()
        .filter(path -> path.endsWith(".log"))
        .max(String::compareTo)
        .orElseThrow();
    damaged.flipByte(segment, 40);
    assertThat(assertFails(SqlState.DATA_CORRUPTED, () -> Fixtures.open(damaged.root())))
        .hasMessageContainingAll(segment, "offset 32");
    assertThat(damaged.openFiles()).isZero();
  }

  @Test
  void commitThatMeetsADamagedIndexIsRefusedAndTheIndexCanThenBeRebuilt() {
    db.write(tx -> tx.drop(BY_CENTS));
    db.write(tx -> load(tx, LongStream.range(0, 6000)));
    long sizeBefore = disk.files().get(PAGES);
    db.write(tx -> tx.create(BY_CENTS));
    belfry.close();
    disk.flipByte(PAGES, (sizeBefore + disk.files().get(PAGES)) / 2);
    restart();
    assertFails(
        SqlState.DATA_CORRUPTED,
        () -> db.write(tx -> LongStream.range(0, 6000).forEach(id -> tx.delete(account(id)))));
    crashAndRestart();
    assertThat(db.read(Fixtures::faults)).isNotEmpty();
    db.write(tx -> tx.drop(BY_CENTS));
    db.write(tx -> tx.create(BY_CENTS));
    assertThat(db.read(Fixtures::faults)).isEmpty();
    assertThat(committedIds()).hasSize(6000);
  }

  /** A third of the flips go to a file chosen evenly, so that the small ones get their share. */
  @ParameterizedTest
  @ValueSource(strings = {"nbtree", "memory"})
  void flippedByteGivesTheRightDataOrAnError(String plugin) {
    restart("index=" + plugin);
    db.write(tx -> LongStream.range(0, 700).forEach(id -> tx.insert(account(id))));
    db.write(tx -> tx.create(Fixtures.tableNamed("notes")));
    db.write(tx ->
        tx.insert(tx.table("notes").row().set(0, 1L).set(1, "n".repeat(20_000)).build()));
    belfry.management().checkpoint();
    db.write(tx -> LongStream.range(0, 50).forEach(id -> tx.delete(account(id))));
    List<Row> right = everything(db);
    belfry.close();
    List<Map.Entry<String, Long>> files =
        disk.files().entrySet().stream().filter(file -> file.getValue() > 0).toList();
    SplittableRandom random = new SplittableRandom(5);
    int flips = plugin.equals("nbtree") ? TestSize.of(200, 1000) : TestSize.of(30, 100);
    int errors = 0;
    for (int flip = 0; flip < flips; flip++) {
      Map.Entry<String, Long> file = flip % 3 == 0
          ? files.get(random.nextInt(files.size()))
          : files.stream().max(Map.Entry.comparingByValue()).orElseThrow();
      long offset = random.nextLong(file.getValue());
      SimulatedDisk damaged = disk.image();
      damaged.flipByte(file.getKey(), offset);
      try (Belfry opened = Fixtures.open(damaged.root())) {
        assertThat(everything(opened.database("belfry")))
            .as("%s at %d", file.getKey(), offset)
            .isEqualTo(right);
      } catch (BelfryException e) {
        assertThat(e.code()).as(e.toString()).isIn(SqlState.DATA_CORRUPTED, SqlState.NOT_SUPPORTED);
        assertThat(e).hasMessageContaining(file.getKey());
        errors++;
      }
    }
    System.out.printf("%s: %d flips, %d errors, the rest right%n", plugin, flips, errors);
    assertThat(errors).isGreaterThan(flips / 4);
  }

  @SuppressWarnings("unchecked") // lets a hook fail the step that it precedes
  private static <E extends Exception> void failForLackOfSpace() throws E {
    throw (E) new IOException("No space left on device");
  }

  private static List<Row> everything(Database database) {
    return database.read(tx -> tx.tables().stream()
        .flatMap(table -> tx.indexes(table).stream())
        .flatMap(index -> tx.scan(Scan.of(index)).toList().stream())
        .toList());
  }

  private void insertAndNotify(long id) {
    db.write(tx -> {
      tx.insert(account(id));
      tx.publish("bell", ACCOUNTS.name());
    });
  }
}
