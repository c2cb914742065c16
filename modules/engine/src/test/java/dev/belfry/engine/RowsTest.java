package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.centsOf;
import static dev.belfry.engine.Fixtures.ids;
import static dev.belfry.engine.Fixtures.plus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Group;
import dev.belfry.api.Insertion;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Row operations within one transaction. */
class RowsTest extends EngineTestBase {
  @Test
  void getLongReadsAnIntegerWhereverItIsStored() {
    Column<Short> small = Column.int2("small");
    Table first =
        Table.builder("numbers").columns(ID, CODE, CENTS, small).primaryKey(ID).build();
    db.createIfAbsent(first);
    db.write(tx -> tx.insert(first.row().set(ID, -7L).set(small, (short) -3).build()));
    Table wider = db.writeAndGet(tx -> tx.addColumn(first, Column.int4("late").withDefault(9)));

    Row row = db.read(tx -> tx.get(wider, -7L)).orElseThrow();
    assertThat(List.of(row.getLong(0), row.getLong(2), row.getLong(3), row.getLong(4)))
        .containsExactly(-7L, 0L, -3L, 9L);
    assertFails(SqlState.TYPE_MISMATCH, () -> row.getLong(1));
  }

  @Test
  void writesShowInEveryIndexBeforeAndAfterCommit() {
    insert(1, 2, 3);
    db.write(tx -> {
      tx.insert(account(4, "a", 50));
      tx.update(account(1), row -> plus(row, 5));
      tx.delete(account(2));
      assertThat(ids(tx, Scan.of(BY_CENTS))).containsExactly(1L, 3L, 4L);
      assertThat(ids(tx, Scan.of(BY_CODE))).containsExactly(4L, 1L, 3L);
      assertThat(committedIds()).containsExactly(1L, 2L, 3L);
    });
    crashAndRestart();
    assertThat(committedIds()).containsExactly(1L, 3L, 4L);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void closureThatThrowsRollsBack() {
    assertThatThrownBy(() -> db.write(tx -> {
          tx.insert(account(1));
          throw new IllegalStateException("changed my mind");
        }))
        .hasMessage("changed my mind");
    assertThat(committedIds()).isEmpty();
  }

  @Test
  void failedCallLeavesNothingAndTheTransactionGoesOn() {
    db.write(tx -> {
      tx.insert(account(1, "red", 1));
      BelfryException failure =
          assertFails(SqlState.UNIQUE_VIOLATION, () -> tx.insert(account(2, "red", 2)));
      assertThat(failure.constraint()).contains("by_code");
      assertThat(failure).hasMessageContaining("(code)=(red)");
      assertFails(SqlState.NOT_NULL_VIOLATION, () -> tx.insert(ACCOUNTS.row().build()));
      assertFails(SqlState.LIMIT_EXCEEDED, () -> tx.insert(account(2, "x".repeat(3000), 0)));
      tx.insert(account(3, "blue", 3));
    });
    assertThat(committedIds()).containsExactly(1L, 3L);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void nullsAreNeverDuplicates() {
    db.write(tx -> List.of(account(1, null, 0), account(2, null, 0)).forEach(tx::insert));
    assertThat(committedIds()).containsExactly(1L, 2L);
  }

  @Test
  void updateMayMoveARowToAFreeKeyOnly() {
    insert(1, 2);
    db.write(tx -> {
      assertFails(
          SqlState.UNIQUE_VIOLATION,
          () -> tx.update(account(1), row -> row.toBuilder().set(ID, 2L).build()));
      assertThat(tx.update(account(1), row -> row.toBuilder().set(ID, 9L).build()))
          .isPresent();
      assertThat(tx.update(account(1), row -> row)).isEmpty();
      assertThat(tx.delete(account(1))).isFalse();
    });
    assertThat(committedIds()).containsExactly(2L, 9L);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void upsertAndTryInsertTellConflictsApart() {
    db.write(tx -> {
      tx.upsert(account(1, "a", 1));
      tx.upsert(account(1, "b", 2));
      Insertion clash = tx.tryInsert(account(2, "b", 3), List.of());
      assertThat(clash.inserted()).isFalse();
      assertThat(clash.row().get(ID)).isEqualTo(1);
      assertThat(clash.proposed().get(CENTS)).isEqualTo(3);
      assertFails(
          SqlState.UNIQUE_VIOLATION,
          () -> tx.tryInsert(account(2, "b", 3), List.of(ACCOUNTS.primaryIndex())));
      assertThat(tx.tryInsert(account(2, "a", 3), List.of(BY_CODE)).inserted()).isTrue();
      assertThat(centsOf(tx, 1)).isEqualTo(2);
    });
  }

  @Test
  void scanDoesNotMeetTheRowsWrittenWhileItRuns() {
    db.write(tx -> {
      LongStream.range(0, 500).forEach(id -> tx.insert(account(id)));
      tx.scan(Scan.of(ACCOUNTS)).forEach(row -> tx.insert(account(row.get(ID) + 500)));
    });
    assertThat(committedIds()).hasSize(1000);
  }

  @Test
  void savepointsNestAndSurviveTheirOwnRollback() {
    try (WriteTransaction tx = begin()) {
      tx.insert(account(1));
      Savepoint outer = tx.savepoint();
      tx.insert(account(2));
      Savepoint inner = tx.savepoint();
      Cursor openedSince = tx.scan(Scan.of(ACCOUNTS));
      outer.rollback();
      assertFails(SqlState.UNKNOWN_SAVEPOINT, inner::rollback);
      assertFails(SqlState.WRONG_STATE, openedSince::next);
      tx.insert(account(3));
      outer.rollback();
      tx.insert(account(4));
      outer.release();
      assertFails(SqlState.UNKNOWN_SAVEPOINT, outer::rollback);
      tx.commit();
      assertFails(SqlState.NO_ACTIVE_TRANSACTION, () -> tx.insert(account(5)));
    }
    assertThat(committedIds()).containsExactly(1L, 4L);
  }

  @Test
  void tableWithoutAKeyKeepsEqualRowsApartAndInOrder() {
    Table bag = Table.builder("bag").columns(CODE).build();
    db.createIfAbsent(bag);
    for (String code : List.of("b", "a", "b")) {
      db.write(tx -> tx.insert(bag.row().set(CODE, code).build()));
      crashAndRestart();
    }
    db.write(tx -> {
      Row first = tx.scan(Scan.of(bag)).toList().get(0);
      tx.update(first, row -> bag.row().set(CODE, "z").build());
      assertFails(SqlState.INVALID_PARAMETER, () -> tx.delete(bag.row().build()));
      assertThat(tx.scan(Scan.of(bag)).toList())
          .extracting(row -> row.get(CODE))
          .containsExactly("z", "a", "b");
    });
  }

  @Test
  void defaultsFillUnsetColumnsAndCommittedSerialsAreNeverReused() {
    Column<Instant> made = Column.timestamptz("made").withDefaultNow();
    Table jobs = Table.builder("jobs")
        .columns(ID.serial(), CODE.withDefault("new"), made)
        .build();
    db.createIfAbsent(jobs);
    Instant before = Instant.now().minusMillis(1);
    Row first = db.writeAndGet(tx -> tx.insert(jobs.row().build()));
    assertThat(first.get(ID)).isEqualTo(1);
    assertThat(first.get(CODE)).isEqualTo("new");
    assertThat(first.get(made)).isAfter(before);
    db.write(tx -> tx.delete(first));
    crashAndRestart();
    Row second = db.writeAndGet(tx -> tx.insert(jobs.row().set(CODE, null).build()));
    assertThat(second.get(ID)).isEqualTo(2);
    assertThat(second.get(CODE)).isNull();
  }

  @Test
  void largeValuesAreStagedLoggedAndRead() {
    Table notes = Fixtures.tableNamed("notes");
    String text = "é".repeat(1 << 20);
    db.write(tx -> {
      tx.create(notes);
      tx.insert(notes.row().set(ID, 1L).set(CODE, text).build());
      assertThat(tx.scan(Scan.of(notes)).toList().get(0).get(CODE)).isEqualTo(text);
    });
    crashAndRestart();
    assertThat(db.read(tx -> tx.get(notes, 1)).orElseThrow().get(CODE)).isEqualTo(text);
  }

  @Test
  void rowTooLargeForTheBudgetIsRefusedAndATransactionsMemoryComesBack() {
    restart("memory=16MB", "cache_size=1MB");
    try (WriteTransaction tx = begin()) {
      LongStream.range(0, 30_000).forEach(id -> tx.insert(account(id)));
      assertThat(belfry.memory().reservedBytes()).isLessThan(16 << 20);
      Row huge = account(-1, "x".repeat(6 << 20), 0);
      assertThat(assertFails(SqlState.OUT_OF_MEMORY, () -> tx.insert(huge)))
          .hasMessageContaining("belfry.memory");
      assertThat(ids(tx)).hasSize(30_000);
    }
    assertThat(belfry.memory().reservedBytes()).isLessThan(2 << 20);
    assertThat(committedIds()).isEmpty();
  }

  @Test
  void groupGivesItsValuesByColumnAndAggregate() {
    db.write(tx ->
        List.of(account(1, "a", 5), account(2, "b", 5), account(3, "c", 9)).forEach(tx::insert));
    List<Aggregate<?>> totals = List.of(Aggregate.max(CODE), Aggregate.count(), Aggregate.max(ID));
    List<Group> groups = db.read(tx -> tx.group(Scan.of(ACCOUNTS), List.of(CENTS), totals));
    assertThat(groups)
        .map(Group::values)
        .containsExactlyInAnyOrder(List.of(5L, "b", 2L, 2L), List.of(9L, "c", 1L, 3L));
    Group nine = groups.stream()
        .filter(group -> group.get(CENTS.notNull()) == 9)
        .findAny()
        .orElseThrow();
    assertThat(nine.get(Aggregate.max(CODE))).isEqualTo("c");
    assertThat(nine.get(Aggregate.max(ID))).isEqualTo(3);
    assertThat(nine.get(Aggregate.count())).isOne();
    assertFails(SqlState.UNKNOWN_COLUMN, () -> nine.get(ID));
    assertFails(SqlState.UNKNOWN_COLUMN, () -> nine.get(Column.text("cents")));
    assertThat(assertFails(SqlState.INVALID_PARAMETER, () -> nine.get(Aggregate.count(ID))))
        .hasMessageContainingAll("count(id)", "count(*)");
    Group all = db.read(tx -> tx.aggregate(Scan.of(ACCOUNTS), totals));
    assertThat(all.get(Aggregate.count())).isEqualTo(3);
  }

  @Test
  void wrongKeysAreRefusedByName() {
    assertThat(assertFails(SqlState.TYPE_MISMATCH, () -> db.read(tx -> tx.get(ACCOUNTS, "1"))))
        .hasMessageContaining("\"id\"");
    assertFails(SqlState.INVALID_PARAMETER, () -> db.read(tx -> tx.get(ACCOUNTS, 1L, 2L)));
    assertFails(
        SqlState.UNKNOWN_TABLE, () -> db.read(tx -> tx.get(Fixtures.tableNamed("none"), 1L)));
  }
}
