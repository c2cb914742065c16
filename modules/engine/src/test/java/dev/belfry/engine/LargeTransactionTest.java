package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.centsOf;
import static dev.belfry.engine.Fixtures.ids;
import static dev.belfry.engine.Fixtures.plus;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Cursor;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockWait;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.testkit.support.TestSize;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions that spill, which with so little memory they do every few hundred rows. */
class LargeTransactionTest extends EngineTestBase {
  private static final String LITTLE_MEMORY = "transaction_memory=1MB";
  private static final int ROWS = 6_000;

  @BeforeEach
  void restartWithLittleMemory() {
    restart(LITTLE_MEMORY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nbtree", "memory"})
  void randomWritesAndSavepointsMatchAModel(String plugin) {
    belfry.management().usePlugin("index", plugin);
    SplittableRandom random = new SplittableRandom(plugin.length());
    TreeMap<Long, Row> model = new TreeMap<>();
    for (int round = 0; round < TestSize.of(3, 8); round++) {
      try (WriteTransaction tx = begin()) {
        List<Savepoint> savepoints = new ArrayList<>();
        List<TreeMap<Long, Row>> saved = new ArrayList<>();
        for (int step = 0; step < 8_000; step++) {
          writeSomething(tx, model, random);
          if (random.nextInt(150) == 0) {
            savepoints.add(tx.savepoint());
            saved.add(new TreeMap<>(model));
          } else if (random.nextInt(900) == 0 && !saved.isEmpty()) {
            int back = Math.max(0, saved.size() - 1 - random.nextInt(5));
            savepoints.get(back).rollback();
            model = new TreeMap<>(saved.get(back));
            savepoints.subList(back + 1, savepoints.size()).clear();
            saved.subList(back + 1, saved.size()).clear();
            assertHas(tx, model);
          }
        }
        assertHas(tx, model);
        tx.commit();
      }
      try (ReadTransaction tx = db.beginRead()) {
        assertHas(tx, model);
      }
    }
    crashAndRestart();
    try (ReadTransaction tx = db.beginRead()) {
      assertHas(tx, model);
    }
  }

  private static void writeSomething(
      WriteTransaction tx, NavigableMap<Long, Row> model, SplittableRandom random) {
    long id = random.nextInt(5_000);
    long otherId = random.nextInt(5_000);
    Row old = model.get(id);
    Row other = model.get(otherId);
    String code = random.nextLong() + "x".repeat(random.nextInt(50) == 0 ? 1500 : 0);
    if (old == null) {
      if (other != null) {
        assertFails(SqlState.UNIQUE_VIOLATION, () -> tx.insert(account(id, other.get(CODE), 0)));
      }
      model.put(id, tx.insert(account(id, code, random.nextInt(100))));
    } else if (random.nextInt(3) == 0) {
      assertThat(tx.delete(account(id))).isTrue();
      model.remove(id);
    } else {
      long newId = other == null ? otherId : id;
      Row changed = account(newId, random.nextBoolean() ? code : old.get(CODE), id);
      assertThat(tx.lock(account(id), LockWait.NOWAIT)).contains(old);
      model.remove(id);
      model.put(newId, tx.update(account(id), row -> changed).orElseThrow());
    }
  }

  private static void assertHas(ReadTransaction tx, NavigableMap<Long, Row> model) {
    assertThat(tx.scan(Scan.of(ACCOUNTS)).toList()).isEqualTo(List.copyOf(model.values()));
    assertThat(ids(tx, Scan.of(ACCOUNTS).backward().parallel(2)))
        .isEqualTo(List.copyOf(model.descendingKeySet()));
    assertThat(Fixtures.faults(tx)).isEmpty();
  }

  @Test
  void spilledLocksAreWaitedForAndGivenBackByASavepoint() throws Exception {
    fill();
    try (WriteTransaction large = begin()) {
      large.lock(account(1), LockWait.WAIT);
      large.delete(account(2));
      Savepoint savepoint = large.savepoint();
      large.delete(account(1));
      addToAll(large, 3, ROWS - 1);

      db.write(tx -> tx.update(account(ROWS), row -> plus(row, 1)));
      assertLocked(3);
      Future<Optional<Row>> update =
          blocked(() -> db.writeAndGet(tx -> tx.update(account(3), row -> plus(row, 10))));
      Future<Row> insert = blocked(() -> db.writeAndGet(tx -> tx.insert(account(1, "new", 0))));
      Future<Row> heir = blocked(() -> db.writeAndGet(tx -> tx.insert(account(0, "c2", 0))));
      savepoint.rollback();

      assertThat(resultOf(update).orElseThrow().get(CENTS)).isEqualTo(110);
      assertFails(SqlState.UNIQUE_VIOLATION, () -> resultOf(insert));
      assertLocked(1);
      assertThat(heir).isNotDone();
      large.commit();
      assertThat(resultOf(heir).get(CODE)).isEqualTo("c2");
    }
  }

  @Test
  void waiterWhoseLockSpillsGoesOnWaitingAndIsFoundInADeadlock() throws Exception {
    fill();
    try (WriteTransaction large = begin();
        WriteTransaction small = begin()) {
      large.delete(account(1));
      small.delete(account(ROWS));
      Future<Boolean> waiter = blocked(() -> small.delete(account(1)));
      addToAll(large, 2, ROWS - 1);
      awaitOrFail("the wait to go on", () -> waitingSessions() == 1);

      assertFails(SqlState.DEADLOCK, () -> large.delete(account(ROWS)));
      large.close();
      assertThat(resultOf(waiter)).isTrue();
    }
  }

  @Test
  void writerFollowsARowThatALargeTransactionMoved() throws Exception {
    fill();
    try (WriteTransaction large = begin()) {
      for (long id = ROWS; id >= 1; id--) {
        large.update(
            account(id), row -> row.toBuilder().set(ID, row.get(ID) + 1).build());
      }
      Future<Optional<Row>> update = blocked(() -> db.writeAndGet(
          tx -> tx.update(tx.get(ACCOUNTS, 7L).orElseThrow(), row -> plus(row, 10))));
      large.commit();
      assertThat(resultOf(update).orElseThrow())
          .returns(8L, row -> row.get(ID))
          .returns("c7", row -> row.get(CODE));
    }
  }

  @Test
  void cursorAndSnapshotAreUndisturbedBySpillingAndFolding() {
    fill();
    try (WriteTransaction old = db.beginWrite(Isolation.REPEATABLE_READ)) {
      assertThat(centsOf(old, 5)).isEqualTo(100);
      db.write(tx -> {
        addToAll(tx, 1, ROWS);
        try (Cursor rows = tx.scan(Scan.of(BY_CENTS))) {
          while (rows.next()) {
            assertThat(rows.get(CENTS)).isEqualTo(101);
            tx.update(rows.row(), row -> plus(row, -50));
          }
        }
      });
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> old.delete(account(ROWS)));
      awaitFolded();
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> old.delete(account(ROWS)));
      assertThat(total(old)).isEqualTo(100L * ROWS);
    }
    assertThat(db.read(LargeTransactionTest::total)).isEqualTo(51L * ROWS);
  }

  @Test
  void transactionThatSpilledBeforeASwapCommitsAfterIt() {
    fill();
    try (WriteTransaction tx = begin()) {
      addToAll(tx, 1, ROWS / 2);
      belfry.management().usePlugin("index", "memory");
      addToAll(tx, 1, ROWS);
      tx.commitAsync().join();
    }
    belfry.management().usePlugin("index", "nbtree");
    crashAndRestart();
    assertThat(db.read(LargeTransactionTest::total)).isEqualTo(101L * ROWS + ROWS / 2);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void fullDiskRefusesOneCallAndTheTransactionGoesOnWhenThereIsRoom() {
    fill();
    awaitFolded();
    belfry.management().compact();
    try (WriteTransaction tx = begin()) {
      AtomicLong done = new AtomicLong();
      disk.limitTo(disk.usedBytes());
      assertFails(SqlState.DISK_FULL, () -> {
        while (true) {
          tx.insert(account(ROWS + done.get() + 1));
          done.incrementAndGet();
        }
      });
      disk.limitTo(Long.MAX_VALUE);
      addToAll(tx, 1, ROWS + done.get());
      tx.commit();
      assertThat(db.read(LargeTransactionTest::total)).isEqualTo(101 * (ROWS + done.get()));
    }
  }

  @Test
  void loadKeepsOnlyThoseWaitingWhoWantItsKeys() throws Exception {
    try (WriteTransaction loading = begin()) {
      Fixtures.load(loading, LongStream.rangeClosed(1, ROWS));
      insert(ROWS + 1);
      Future<Row> sameKey = blocked(() -> db.writeAndGet(tx -> tx.insert(account(7, "x", 0))));
      Future<Row> sameCode = blocked(() -> db.writeAndGet(tx -> tx.insert(account(0, "c9", 0))));
      loading.commit();
      assertFails(SqlState.UNIQUE_VIOLATION, () -> resultOf(sameKey));
      assertFails(SqlState.UNIQUE_VIOLATION, () -> resultOf(sameCode));
    }
    assertThat(committedIds()).hasSize(ROWS + 1);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void loadWaitsForWhoeverCameFirstAndRefusesTheKeysThatExist() throws Exception {
    try (WriteTransaction first = begin()) {
      first.insert(account(0, "c9", 0));
      Future<?> load = blocked(() -> {
        fill();
        return null;
      });
      first.commit();
      assertFails(SqlState.UNIQUE_VIOLATION, () -> resultOf(load));
    }
    assertFails(SqlState.UNIQUE_VIOLATION, this::fill);
    try (WriteTransaction first = begin()) {
      first.delete(account(0));
      Fixtures.load(first, LongStream.rangeClosed(ROWS, 2 * ROWS));
      Future<?> load = blocked(() -> db.writeAndGet(tx -> {
        Fixtures.load(tx, LongStream.rangeClosed(10, ROWS));
        return ids(tx);
      }));
      first.close();
      resultOf(load);
    }
    assertThat(committedIds()).hasSize(ROWS - 8);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void loadIntoAnEmptyTableLeavesNothingToFold() {
    long checkpoints = statistic("checkpoints");
    fill();
    assertThat(statistic("unfolded_deltas")).isZero();
    assertThat(statistic("checkpoints")).isEqualTo(checkpoints + 1);
  }

  @Test
  void memoryIndexFoldsALoadThatItHasNoRoomToCopy() {
    belfry.management().usePlugin("index", "memory");
    fill();
    long loadedBytes = statistic("heap_bytes");
    db.write(tx -> tx.truncate(ACCOUNTS));
    restart(LITTLE_MEMORY, "memory_index_limit=" + loadedBytes * 6 / 5);
    insert(0);
    fill();
    awaitFolded();
    insert(ROWS + 1);
    crashAndRestart();
    assertThat(committedIds()).hasSize(ROWS + 2);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  private void fill() {
    db.write(tx -> Fixtures.load(tx, LongStream.rangeClosed(1, ROWS)));
  }

  private static void addToAll(WriteTransaction tx, long from, long to) {
    LongStream.rangeClosed(from, to)
        .forEach(id -> assertThat(tx.update(account(id), row -> plus(row, 1))).isPresent());
  }

  private static long total(ReadTransaction tx) {
    return tx.scan(Scan.of(ACCOUNTS)).toList().stream()
        .mapToLong(row -> row.get(CENTS))
        .sum();
  }

  private void assertLocked(long id) {
    assertFails(
        SqlState.LOCK_NOT_AVAILABLE, () -> db.write(tx -> tx.lock(account(id), LockWait.NOWAIT)));
  }

  private void awaitFolded() {
    awaitOrFail("the fold", () -> statistic("unfolded_deltas") == 0);
  }
}
