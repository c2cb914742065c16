package dev.belfry.engine;

import static dev.belfry.api.Isolation.REPEATABLE_READ;
import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.centsOf;
import static dev.belfry.engine.Fixtures.ids;
import static dev.belfry.engine.Fixtures.plus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Insertion;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Two transactions that meet. */
class IsolationTest extends EngineTestBase {
  @Test
  void readCommittedSeesEachCommitAndRepeatableReadOnlyThoseBeforeItsFirstRead() {
    try (WriteTransaction committed = begin();
        WriteTransaction repeatable = db.beginWrite(REPEATABLE_READ)) {
      insert(1);
      assertThat(ids(committed)).containsExactly(1L);
      assertThat(ids(repeatable)).containsExactly(1L);
      insert(2);
      repeatable.insert(account(3));
      assertThat(ids(committed)).containsExactly(1L, 2L);
      assertThat(ids(repeatable)).containsExactly(1L, 3L);
      assertFails(
          SqlState.ACTIVE_TRANSACTION, () -> repeatable.setIsolation(Isolation.READ_COMMITTED));
    }
  }

  @Test
  void waitingWriterWorksOnTheNewestRowWhileReadersGoOn() throws Exception {
    insert(1);
    try (WriteTransaction first = begin()) {
      first.update(account(1), row -> plus(row, 1));
      Future<Optional<Row>> second =
          blocked(() -> db.writeAndGet(tx -> tx.update(account(1), row -> plus(row, 10))));
      assertThat(db.<Long>read(tx -> centsOf(tx, 1))).isEqualTo(100);
      first.commit();
      assertThat(resultOf(second).orElseThrow().get(CENTS)).isEqualTo(111);
    }
  }

  @Test
  void repeatableReadCannotWriteWhatChangedAfterItsSnapshot() {
    insert(1, 2, 3);
    try (WriteTransaction tx = db.beginWrite(REPEATABLE_READ)) {
      assertThat(ids(tx)).hasSize(3);
      db.write(other -> other.update(account(1), row -> row));
      db.write(other -> other.delete(account(2)));
      db.write(other -> other.lock(account(3), LockWait.WAIT));
      insert(4);
      String conflict = SqlState.SERIALIZATION_FAILURE;
      assertThat(assertFails(conflict, () -> tx.delete(account(1))).isRetryable())
          .isTrue();
      assertFails(conflict, () -> tx.update(account(2), row -> row));
      assertFails(conflict, () -> tx.tryInsert(account(4), List.of()));
      assertFails(SqlState.UNIQUE_VIOLATION, () -> tx.insert(account(4)));
      assertThat(tx.delete(account(3))).as("a row that was only locked").isTrue();
    }
  }

  @Test
  void repeatableReadKeepsReadingATruncatedTableAndAddsToIt() {
    insert(1);
    try (WriteTransaction tx = db.beginWrite(REPEATABLE_READ)) {
      assertThat(ids(tx)).containsExactly(1L);
      db.write(other -> other.truncate(ACCOUNTS));
      assertThat(ids(tx)).containsExactly(1L);
      tx.insert(account(2));
      assertThat(ids(tx, Scan.of(BY_CODE))).containsExactly(1L, 2L);
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> tx.delete(account(1)));
      tx.commit();
    }
    assertThat(committedIds()).containsExactly(2L);
  }

  @Test
  void repeatableReadCannotWriteARowThatALoadHasReplaced() {
    insert(1);
    db.write(tx -> tx.update(account(1), row -> plus(row, 1)));
    try (WriteTransaction tx = db.beginWrite(REPEATABLE_READ)) {
      assertThat(centsOf(tx, 1)).isEqualTo(101);
      db.write(other -> {
        other.truncate(ACCOUNTS);
        Fixtures.load(other, LongStream.rangeClosed(1, 6_000));
      });
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> tx.update(account(1), row -> row));
    }
  }

  @Test
  void repeatableReadCannotWriteATableThatWasMadeAnew() {
    insert(1);
    try (WriteTransaction tx = db.beginWrite(REPEATABLE_READ)) {
      assertThat(ids(tx)).containsExactly(1L);
      db.write(other -> {
        other.drop(ACCOUNTS);
        other.create(ACCOUNTS);
      });
      assertThat(ids(tx)).containsExactly(1L);
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> tx.insert(account(2)));
    }
  }

  @Test
  void rowInsertedOverADeletedOneHidesThatOnesIndexEntries() {
    insert(1);
    try (WriteTransaction tx = db.beginWrite(REPEATABLE_READ)) {
      assertThat(ids(tx)).containsExactly(1L);
      db.write(other -> other.delete(account(1)));
      tx.insert(account(1, "new", 5));
      assertThat(Fixtures.faults(tx)).isEmpty();
      tx.commit();
    }
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void uniqueKeyIsWaitedForWhileItIsBeingTakenOrGivenUp() throws Exception {
    try (WriteTransaction taker = begin()) {
      taker.insert(account(1, "red", 0));
      Future<Row> loser = blocked(() -> db.writeAndGet(tx -> tx.insert(account(2, "red", 0))));
      taker.commit();
      assertFails(SqlState.UNIQUE_VIOLATION, () -> resultOf(loser));
    }
    try (WriteTransaction giver = begin()) {
      giver.delete(account(1));
      Future<Row> heir = blocked(() -> db.writeAndGet(tx -> tx.insert(account(2, "red", 0))));
      giver.commit();
      assertThat(resultOf(heir).get(ID)).isEqualTo(2);
    }
  }

  @Test
  void insertOrLockLooksAgainWhenTheRowInItsWayLosesTheKey() throws Exception {
    db.write(tx -> tx.insert(account(1, "red", 0)));
    try (WriteTransaction owner = begin()) {
      owner.lock(account(1), LockWait.WAIT);
      Future<Insertion> upsert = blocked(
          () -> db.writeAndGet(tx -> tx.insertOrLock(account(2, "red", 0), List.of(BY_CODE))));
      owner.upsert(account(1, "blue", 0));
      owner.commit();
      assertThat(resultOf(upsert).inserted()).isTrue();
    }
  }

  @Test
  void deadlockFailsTheTransactionThatClosesTheCycle() throws Exception {
    insert(1, 2);
    try (WriteTransaction first = begin();
        WriteTransaction second = begin()) {
      first.delete(account(1));
      second.delete(account(2));
      Future<Boolean> survivor = blocked(() -> first.delete(account(2)));
      assertThat(assertFails(SqlState.DEADLOCK, () -> second.delete(account(1))))
          .hasMessageContainingAll("(id)=(1)", "waits for session");
      second.close();
      assertThat(resultOf(survivor)).isTrue();
    }
  }

  @Test
  void savepointGivesBackOnlyTheLocksTakenSince() throws Exception {
    insert(1, 2);
    try (WriteTransaction tx = begin()) {
      tx.delete(account(1));
      Savepoint savepoint = tx.savepoint();
      tx.delete(account(2));
      Future<Boolean> waiter = blocked(() -> db.writeAndGet(other -> other.delete(account(2))));
      savepoint.rollback();
      assertThat(resultOf(waiter)).isTrue();
      assertFails(
          SqlState.LOCK_NOT_AVAILABLE,
          () -> db.write(other -> other.lock(account(1), LockWait.NOWAIT)));
    }
  }

  @Test
  void workersShareJobsAndALimitCountsOnlyRowsReturned() throws Exception {
    insert(1, 2, 3, 4, 5);
    Scan next = Scan.of(BY_CENTS).where(CENTS.is(100L)).limit(2);
    try (WriteTransaction first = begin();
        WriteTransaction second = begin()) {
      List<Row> taken = first.lock(next, LockWait.SKIP_LOCKED);
      assertThat(taken).extracting(row -> row.get(ID)).containsExactly(1L, 2L);
      assertThat(second.lock(next, LockWait.SKIP_LOCKED))
          .extracting(row -> row.get(ID))
          .containsExactly(3L, 4L);
      second.close();
      Future<List<Row>> waiter = blocked(() -> db.writeAndGet(tx -> tx.lock(next, LockWait.WAIT)));
      taken.forEach(job -> first.update(job, row -> plus(row, 1)));
      first.commit();
      assertThat(resultOf(waiter)).extracting(row -> row.get(ID)).containsExactly(3L, 4L);
    }
  }
}
