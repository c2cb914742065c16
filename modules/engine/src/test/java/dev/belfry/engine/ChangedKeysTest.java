package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.plus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Writers that meet a row whose primary key has changed since they read it. */
class ChangedKeysTest extends EngineTestBase {
  @Test
  void waitingUpdateFollowsItsRowPastAStrangerThatTookTheKey() throws Exception {
    insert(1);
    try (WriteTransaction mover = begin()) {
      move(mover, 1, 2);
      move(mover, 2, 3);
      mover.insert(account(1, "stranger", 0));
      Future<Optional<Row>> update = blocked(() -> db.writeAndGet(
          tx -> tx.update(tx.get(ACCOUNTS, 1L).orElseThrow(), row -> plus(row, 10))));
      mover.commit();
      assertThat(resultOf(update).orElseThrow())
          .returns(3L, row -> row.get(ID))
          .returns(110L, row -> row.get(CENTS));
    }
  }

  @Test
  void rowThatWasReadIsFollowedAndOneThatWasBuiltNamesAKey() {
    insert(1, 2);
    try (WriteTransaction tx = begin()) {
      Row first = tx.get(ACCOUNTS, 1L).orElseThrow();
      Row second = tx.get(ACCOUNTS, 2L).orElseThrow();
      db.write(other -> other.delete(account(2)));
      db.write(other -> move(other, 1, 2));
      db.write(other -> move(other, 2, 3));
      insert(2);

      assertThat(tx.delete(second)).isFalse();
      assertThat(tx.lock(account(1), LockWait.WAIT)).isEmpty();
      assertThat(tx.lock(account(2), LockWait.WAIT)).isPresent();
      assertThat(tx.lock(first, LockWait.NOWAIT).orElseThrow().get(ID)).isEqualTo(3);
      assertThat(tx.delete(first)).isTrue();
      tx.commit();
    }
    assertThat(committedIds()).containsExactly(2L);
  }

  @Test
  void neitherAnEarlierTransactionsRowNorAnOwnRowIsTakenForOneThatLeft() {
    insert(1, 2);
    Row old = db.read(tx -> tx.get(ACCOUNTS, 1L)).orElseThrow();
    try (WriteTransaction bystander = begin()) {
      assertThat(bystander.get(ACCOUNTS, 2L)).isPresent();
      db.write(tx -> tx.delete(old));
      insert(1);
      assertThat(db.<Boolean>writeAndGet(tx -> tx.delete(old))).isTrue();

      Row own = bystander.insert(account(1));
      bystander.update(own, row -> plus(row, 1));
      assertThat(bystander.update(own, row -> plus(row, 1)).orElseThrow().get(CENTS))
          .isEqualTo(102);
    }
  }

  @Test
  void noIncrementIsLostWhileTheRowKeepsMoving() throws Exception {
    insert(1);
    Scan byName = Scan.of(BY_CODE).where(CODE.is("c1"));
    AtomicLong keys = new AtomicLong();
    List<Future<?>> writers = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      writers.add(threads.submit(() -> {
        for (int i = 0; i < 200; i++) {
          db.write(tx -> tx.update(
              tx.lock(byName, LockWait.WAIT).get(0),
              row -> plus(row, 1).toBuilder().set(ID, keys.incrementAndGet()).build()));
        }
      }));
    }
    for (Future<?> writer : writers) {
      resultOf(writer);
    }
    assertThat(db.read(tx -> tx.scan(byName).toList()).get(0).get(CENTS)).isEqualTo(900);
  }

  @Test
  void writerThatOutlastsTheHistoryIsToldToRetryUnlessItReadsAgain() {
    restart("transaction_memory=1MB");
    insert(0);
    try (WriteTransaction tx = begin()) {
      Row seen = tx.get(ACCOUNTS, 0L).orElseThrow();
      db.write(other -> move(other, 0, -1));
      for (int round = 0; round < 30; round++) {
        long[] ids = LongStream.rangeClosed(1, 100).toArray();
        insert(ids);
        db.write(other -> LongStream.of(ids).forEach(id -> other.delete(account(id))));
      }
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> tx.delete(seen));

      Row again = tx.get(ACCOUNTS, -1L).orElseThrow();
      db.write(other -> move(other, -1, -2));
      assertThat(tx.delete(again)).isTrue();
    }
  }

  private static void move(WriteTransaction tx, long from, long to) {
    assertThat(tx.update(account(from), row -> row.toBuilder().set(ID, to).build()))
        .isPresent();
  }
}
