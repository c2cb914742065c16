package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.plus;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.LockWait;
import dev.belfry.api.ReadView;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.TemporaryFile;
import dev.belfry.api.WriteTransaction;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a query over several tables needs of the engine. */
class ReadViewTest extends EngineTestBase {
  private static final Scan ALL = Scan.of(ACCOUNTS);

  @Test
  void showsOneMomentAndEndsLikeACursor() {
    insert(1);
    try (WriteTransaction tx = begin()) {
      tx.insert(account(2));
      Savepoint before = tx.savepoint();
      ReadView view = tx.view(List.of(BY_CODE));
      insert(3);
      tx.delete(account(2));
      assertThat(idsOf(view.scan(Scan.of(BY_CODE)))).containsExactly(1L, 2L);
      assertThat(view.get(ACCOUNTS, 3L)).isEmpty();
      Cursor open = view.scan(ALL);
      before.rollback();
      assertFails(SqlState.WRONG_STATE, open::next);
      assertFails(SqlState.WRONG_STATE, () -> view.get(ACCOUNTS, 1L));
      Index absent = Index.builder("absent", ACCOUNTS).key(ID.asc()).build();
      assertFails(SqlState.UNKNOWN_OBJECT, () -> tx.view(List.of(absent)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  void partsHaveEachRowOnceAndMayScanInPartsThemselves(String plugin) {
    restart("scan=" + plugin);
    db.write(tx -> Fixtures.load(tx, LongStream.range(0, 10_000)));
    try (WriteTransaction tx = begin();
        ReadView view = tx.view(List.of())) {
      List<List<Long>> parts = view.scanInParts(ALL.parallel(4), rows -> {
        assertThat(view.scanInParts(ALL.parallel(3), ReadViewTest::idsOf).stream()
                .mapToInt(List::size)
                .sum())
            .isEqualTo(10_000);
        return idsOf(rows);
      });
      assertThat(parts).hasSize(4);
      assertThat(parts.stream().flatMap(List::stream).sorted().toList())
          .isEqualTo(LongStream.range(0, 10_000).boxed().toList());
      assertThat(view.scanInParts(ALL.parallel(3), rows -> 7)).containsExactly(7, 7, 7);
      assertThat(view.scanInParts(ALL.limit(2), ReadViewTest::idsOf))
          .containsExactly(List.of(0L, 1L));
    }
  }

  @Test
  void failureOfOnePartIsThrownOnceAllHaveEnded() {
    insert(1);
    Thread caller = Thread.currentThread();
    CountDownLatch started = new CountDownLatch(1);
    try (WriteTransaction tx = begin();
        ReadView view = tx.view(List.of())) {
      assertThatThrownBy(() -> view.scanInParts(ALL.parallel(2), rows -> {
            if (Thread.currentThread() != caller) {
              started.countDown();
              throw new IllegalStateException("the reader's own");
            }
            awaitOrFail(started);
            return idsOf(rows);
          }))
          .hasMessage("the reader's own");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000})
  void knowsWhichRowsTheTransactionHasWrittenSince(int rowsThatMakeItSpill) {
    restart("transaction_memory=1MB");
    insert(1, 2, 3, 4, 5);
    try (WriteTransaction tx = begin()) {
      tx.update(account(1), row -> row);
      tx.update(account(2), row -> row);
      tx.update(account(5), row -> row);
      ReadView view = tx.view(List.of());
      tx.update(account(2), row -> row);
      tx.update(account(3), row -> row);
      db.write(other -> other.update(account(4), row -> plus(row, 1)));
      Savepoint before = tx.savepoint();
      tx.delete(account(5));
      tx.insert(account(5));
      LongStream.range(0, rowsThatMakeItSpill).forEach(i -> tx.insert(account(100 + i)));
      assertThat(changedSince(view, tx)).containsExactly(2L, 3L, 5L);
      assertThat(changedSince(tx.view(List.of()), tx)).isEmpty();
      before.rollback();
      assertThat(changedSince(view, tx)).containsExactly(2L, 3L);
      tx.commit();
    }
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void restoredRowIsFollowedToItsNewKey() {
    insert(1);
    try (WriteTransaction tx = begin();
        ReadView view = tx.view(List.of())) {
      byte[] saved = view.save(view.get(ACCOUNTS, 1L).orElseThrow());
      db.write(other -> other.update(account(1), row -> account(8, "c1", 5)));
      Row restored = view.restore(ACCOUNTS, saved);
      assertThat(restored.get(CENTS)).isEqualTo(100);
      assertThat(tx.lock(restored, LockWait.WAIT).orElseThrow().get(ID)).isEqualTo(8);
    }
  }

  @Test
  void sampleIsAllOfASmallTableAndSpreadOverALargeOne() {
    insert(1, 2, 3);
    List<Row> small = db.read(tx -> tx.sample(ACCOUNTS, 10));
    assertThat(small).hasSize(3);
    db.write(tx -> tx.truncate(ACCOUNTS)); // A load that is being folded in would blur the size.
    db.write(tx -> Fixtures.load(tx, LongStream.range(1, 20_000)));
    for (int rows : new int[] {12, 1000}) {
      List<List<Row>> twice =
          db.read(tx -> List.of(tx.sample(ACCOUNTS, rows), tx.sample(ACCOUNTS, rows)));
      List<Row> sample = twice.get(0);
      assertThat(sample).hasSize(rows).isEqualTo(twice.get(1));
      assertThat(sample.stream().mapToLong(row -> row.get(ID)).average().orElseThrow())
          .isBetween(8000.0, 12_000.0);
    }
  }

  @Test
  void temporaryFilesShareOneLimitAndEndWithTheirSession() throws IOException {
    restart("temp_file_limit=1kB");
    byte[] bytes = {1, 2, 3};
    try (Session other = db.openSession()) {
      TemporaryFile second = other.createTemporaryFile();
      try (Session session = db.openSession()) {
        TemporaryFile first = session.createTemporaryFile();
        first.write(1021, bytes, 0, 3);
        first.read(1022, bytes, 0, 2);
        assertThat(bytes).containsExactly(2, 3, 3);
        assertThat(assertFails("53400", () -> second.write(0, bytes, 0, 1)))
            .hasMessageContaining("belfry.temp_file_limit");
      }
      second.write(0, bytes, 0, 1);
    }
    assertThat(disk.root().child("tmp").list()).isEmpty();
  }

  private static List<Long> changedSince(ReadView view, WriteTransaction tx) {
    return LongStream.rangeClosed(1, 5)
        .filter(id -> view.isChangedSince(tx.lock(account(id), LockWait.WAIT).orElseThrow()))
        .boxed()
        .toList();
  }

  private static List<Long> idsOf(Cursor rows) {
    return rows.toList().stream().map(row -> row.get(ID)).toList();
  }
}
