package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatementScope;
import dev.belfry.api.Subscription;
import dev.belfry.api.WriteTransaction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Time-outs, cancels, closing, and databases. */
class SessionTest extends EngineTestBase {
  @Test
  void timeOutsEndALockWaitWithTheirOwnCodes() {
    try (WriteTransaction holder = begin();
        Session session = db.openSession()) {
      holder.insert(account(1));
      session.setLockTimeout(Duration.ofMillis(5));
      assertThat(assertFails(
              SqlState.LOCK_NOT_AVAILABLE, () -> session.write(tx -> tx.insert(account(1)))))
          .hasMessageContainingAll("(id)=(1)", "5 ms");
      session.setLockTimeout(Duration.ZERO);
      session.setStatementTimeout(Duration.ofMillis(5));
      assertFails(SqlState.CANCELLED, () -> session.write(tx -> tx.insert(account(1))));
    }
  }

  @Test
  void cancelEndsTheRunningStatementAndNoLaterOne() throws Exception {
    try (WriteTransaction holder = begin();
        Session session = db.openSession()) {
      holder.insert(account(1));
      Future<Row> waiter = blocked(() -> session.writeAndGet(tx -> tx.insert(account(1))));
      Report sessions = belfry.management().sessions();
      assertThat(sessions.get(1, "waits_for"))
          .isEqualTo(sessions.get(0, "session").toString());
      assertThat(belfry.management().cancel(session.id())).isTrue();
      assertFails(SqlState.CANCELLED, () -> resultOf(waiter));
      session.cancel();
      try (StatementScope statement = session.beginStatement()) {
        statement.check();
        session.cancel();
        assertFails(SqlState.CANCELLED, statement::check);
      }
      session.write(tx -> tx.insert(account(2)));
    }
    assertThat(committedIds()).containsExactly(2L);
  }

  @Test
  void disconnectingRollsBackAndFreesLocks() throws Exception {
    Session session = db.openSession();
    WriteTransaction tx = session.beginWrite(Isolation.READ_COMMITTED);
    tx.insert(account(1));
    assertFails(SqlState.ACTIVE_TRANSACTION, session::beginRead);
    Future<Row> waiter = blocked(() -> db.writeAndGet(other -> other.insert(account(1))));
    assertThat(belfry.management().disconnect(session.id())).isTrue();
    resultOf(waiter);
    assertFails(SqlState.CLOSED, tx::commit);
    assertThat(belfry.management().disconnect(session.id())).isFalse();
  }

  @Test
  void closingTheEngineEndsEveryWaitWithAnError() throws Exception {
    insert(5);
    WriteTransaction holder = begin();
    holder.insert(account(1));
    Cursor cursor = holder.scan(Scan.of(ACCOUNTS));
    Listener listener = db.listen("bell");
    Future<List<Notification>> poll = threads.submit(() -> listener.poll(Duration.ofMinutes(1)));
    Future<Row> waiter = blocked(() -> db.writeAndGet(tx -> tx.insert(account(1))));
    Database closed = db;
    restart();
    assertFails(SqlState.CLOSED, () -> resultOf(waiter));
    assertFails(SqlState.CLOSED, () -> resultOf(poll));
    assertFails(SqlState.WRONG_STATE, cursor::next);
    assertFails(SqlState.CLOSED, closed::openSession);
    assertThat(committedIds()).containsExactly(5L);
  }

  @Test
  void subscriptionHasASessionOnlyWhileItLasts() throws Exception {
    CompletableFuture<String> heard = new CompletableFuture<>();
    try (Subscription subscription =
        db.subscribe("bell", threads, n -> heard.complete(n.payload()))) {
      db.write(tx -> tx.publish("bell", "ding"));
      assertThat(resultOf(heard)).isEqualTo("ding");
    }
    awaitOrFail("no session left", () -> statistic("sessions") == 0);
    assertFails(SqlState.WRONG_STATE, () -> db.write(tx -> tx.listen("bell")));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void filterThatUsesItsOwnSessionIsRefusedAndDoesNotHang(int workers) {
    db.write(tx -> Fixtures.load(tx, LongStream.range(0, 6000)));
    try (Session session = db.openSession();
        ReadTransaction tx = session.beginRead()) {
      Scan scan = Scan.of(ACCOUNTS).parallel(workers);
      for (Runnable call :
          List.<Runnable>of(() -> tx.get(ACCOUNTS, 1), tx::close, session::close)) {
        Scan calling = scan.filter(row -> {
          call.run();
          return true;
        });
        assertFails(SqlState.WRONG_STATE, () -> tx.aggregate(calling, Aggregate.count()));
      }
      Scan usingOthers =
          scan.filter(row -> db.read(other -> other.get(ACCOUNTS, 1).isPresent()));
      assertThat(tx.aggregate(usingOthers, Aggregate.count())).isEqualTo(6000);
    }
  }

  @Test
  void updateWhoseFunctionGivesUpTheRowsLockFails() {
    insert(1);
    try (WriteTransaction tx = begin()) {
      Savepoint start = tx.savepoint();
      for (Runnable unlock : List.<Runnable>of(start::rollback, tx::close)) {
        assertFails(
            SqlState.WRONG_STATE,
            () -> tx.update(account(1), row -> {
              unlock.run();
              return account(2);
            }));
      }
    }
    insert(2);
    assertThat(committedIds()).containsExactly(1L, 2L);
  }

  @Test
  void databasesAreSeparateAndDurable() {
    belfry.createDatabase("other").createIfAbsent(ACCOUNTS);
    assertFails(SqlState.DUPLICATE_DATABASE, () -> belfry.createDatabase("other"));
    assertFails(SqlState.INVALID_NAME, () -> belfry.createDatabase("half a pair \ud83d"));
    belfry.database("other").write(tx -> tx.insert(account(7)));
    crashAndRestart();
    Database other = belfry.database("other");
    assertThat(other.<List<Long>>read(Fixtures::ids)).containsExactly(7L);
    assertThat(committedIds()).isEmpty();
    try (Session user = other.openSession()) {
      assertFails(SqlState.IN_USE, () -> belfry.dropDatabase("other"));
    }
    belfry.dropDatabase("other");
    assertFails(SqlState.UNKNOWN_DATABASE, other::openSession);
    crashAndRestart();
    assertThat(belfry.databases()).containsExactly("belfry");
  }
}
