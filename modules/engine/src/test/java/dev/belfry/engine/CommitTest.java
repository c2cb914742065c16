package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.Transactional;
import dev.belfry.api.WriteTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The order of flush, visibility and notification. */
class CommitTest extends EngineTestBase {
  private final CountDownLatch flushing = new CountDownLatch(1);
  private final CountDownLatch resume = new CountDownLatch(1);

  @AfterEach
  void letTheFlushGo() {
    resume.countDown();
  }

  @Test
  void nobodySeesOrHearsOfAnUnflushedCommitOrWaitsForIt_H8() throws Exception {
    Listener listener = db.listen("bell");
    holdNextFlushOf("log/");
    Future<Void> commit = insertAndNotify(db, 7);
    awaitOrFail(flushing);
    assertThat(committedIds()).isEmpty();
    db.write(tx -> tx.publish("bell", "bare"));
    assertThat(hear(listener, 1)).containsExactly("bare");
    assertThat(commit).isNotDone();
    resume.countDown();
    assertThat(hear(listener, 1)).containsExactly("7");
    assertThat(committedIds()).containsExactly(7L);
    resultOf(commit);
  }

  @Test
  void hostLearnsThatItsJvmHasFailedTheCommitPath() {
    List<Throwable> reported = new CopyOnWriteArrayList<>();
    Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> reported.add(failure));
    try {
      disk.beforeNextFlush(() -> {
        throw new OutOfMemoryError("in a flush");
      });
      assertThatThrownBy(() -> insert(1)).hasMessageContaining("may or may not be there");
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(usual);
    }
    assertThat(reported).hasSize(1);
    assertThat(reported.get(0)).isInstanceOf(InternalError.class).hasRootCauseMessage("in a flush");
  }

  @Test
  void commitsThatNotifyShareOneFlush() throws Exception {
    Listener listener = db.listen("bell");
    holdNextFlushOf("log/");
    List<Future<Void>> commits = new ArrayList<>(List.of(insertAndNotify(db, 0)));
    awaitOrFail(flushing);
    long flushesBefore = disk.flushes();
    LongStream.range(1, 20).forEach(id -> commits.add(insertAndNotify(db, id)));
    resume.countDown();
    for (Future<Void> commit : commits) {
      resultOf(commit);
    }
    assertThat(disk.flushes() - flushesBefore).isBetween(1L, 2L);
    assertThat(hear(listener, 20))
        .isEqualTo(LongStream.range(0, 20).mapToObj(Long::toString).toList());
  }

  @Test
  void bareNotificationDoesNotOvertakeItsSessionsAsynchronousCommit_H13() throws Exception {
    Listener listener = db.listen("bell");
    Session session = db.openSession();
    holdNextFlushOf("log/");
    Future<Void> first = insertAndNotify(session, 1);
    awaitOrFail(flushing);
    Thread second = new Thread(() -> session.write(tx -> tx.publish("bell", "second")));
    second.start();
    awaitOrFail(
        "the second commit ends or waits", () -> second.getState() != Thread.State.RUNNABLE);
    resume.countDown();
    assertThat(hear(listener, 2)).containsExactly("1", "second");
    resultOf(first);
  }

  @Test
  void savepointCutsRowsNotificationsAndListensTogether_N1() {
    Session session = db.openSession();
    session.write(tx -> {
      tx.listen("bell");
      tx.publish("bell", "kept");
      Savepoint savepoint = tx.savepoint();
      tx.insert(account(1));
      tx.publish("bell", "cut");
      tx.unlistenAll();
      savepoint.rollback();
    });
    assertThat(session.listener().drain(10))
        .singleElement()
        .returns("kept", Notification::payload)
        .returns(session.id(), Notification::senderId);
    assertThat(committedIds()).isEmpty();
  }

  @Test
  void fullQueueRefusesACommitWithItsRows_N25() {
    restart("queue_full=fail_commit", "queue=memory", "memory_queue_size=64kB");
    Listener stuck = db.listen("bell");
    assertFails(SqlState.LIMIT_EXCEEDED, () -> {
      for (long id = 0; id < 100; id++) {
        try (WriteTransaction tx = begin()) {
          tx.insert(account(id));
          tx.publish("bell", new byte[4000]);
          tx.commit();
        }
      }
    });
    int heard = stuck.drain(100).size();
    crashAndRestart();
    assertThat(committedIds()).isNotEmpty().hasSize(heard);
  }

  @Test
  void withoutSynchronousCommitACrashLosesOnlyTheNewestAndTheyAreSoonFlushed() {
    Session session = db.openSession();
    session.setSynchronousCommit(false);
    long flushesBefore = disk.flushes();
    LongStream.range(0, 50).forEach(id -> session.write(tx -> tx.insert(account(id))));
    assertThat(disk.flushes() - flushesBefore).isLessThan(25);
    awaitOrFail("the lazy flush", () -> {
      try (var crashed = Fixtures.open(disk.image().root())) {
        List<Long> ids = crashed.database("belfry").read(Fixtures::ids);
        assertThat(ids).isEqualTo(LongStream.range(0, ids.size()).boxed().toList());
        return ids.size() == 50;
      }
    });
  }

  @Test
  void steadyStreamOfLazyCommitsIsFlushedToo() {
    restart("synchronous_commit=off");
    AtomicLong ids = new AtomicLong();
    long flushesBefore = disk.flushes();
    // A commit arrives during each write, so the leader never finds its queue empty.
    disk.beforeEachStep(step -> {
      if (disk.flushes() == flushesBefore) {
        LockSupport.parkNanos(2_000_000);
        var unused = insertAndNotify(db, ids.incrementAndGet());
      }
    });
    try {
      var unused = insertAndNotify(db, 0);
      awaitOrFail("a flush", () -> disk.flushes() > flushesBefore);
    } finally {
      disk.beforeEachStep(step -> {});
    }
  }

  @Test
  void closingTheEngineFinishesAnAsynchronousCommitThatWaitsForRoomInTheLog() throws Exception {
    Future<?> checkpoint = fillLogBehindAHeldCheckpoint();
    Future<Void> commit = insertAndNotify(db, 100);
    resumeOnceItWaits(belfry::close);
    resultOf(checkpoint);
    resultOf(commit);
    restart();
    assertThat(committedIds()).hasSize(101);
  }

  @Test
  void aCancelOrATimeOutEndsAWaitForRoomInTheLog() throws Exception {
    Future<?> checkpoint = fillLogBehindAHeldCheckpoint();
    assertWaitingCommitsStop(tx -> tx.insert(account(100)));
    resume.countDown();
    resultOf(checkpoint);
    insert(101);
    crashAndRestart();
    assertThat(committedIds()).hasSize(101).doesNotContain(100L);
  }

  /** Commits rows 0 to 99, and returns the checkpoint. */
  private Future<?> fillLogBehindAHeldCheckpoint() {
    restart("max_log_size=4kB");
    insert(0);
    holdNextFlushOf("index-");
    Future<?> checkpoint = threads.submit(belfry.management()::checkpoint);
    awaitOrFail(flushing);
    insert(LongStream.range(1, 100).toArray());
    return checkpoint;
  }

  @Test
  void aCancelOrATimeOutEndsALoadsWaitForAnIndexSwap() throws Exception {
    holdNextFlushOf("index-2");
    Future<?> swap = threads.submit(() -> belfry.management().usePlugin("index", "memory"));
    awaitOrFail(flushing);
    assertWaitingCommitsStop(tx -> Fixtures.load(tx, LongStream.range(0, 6000)));
    resume.countDown();
    resultOf(swap);
    insert(7);
    crashAndRestart();
    assertThat(committedIds()).containsExactly(7L);
  }

  /** Each commit needs the locks of the one before, and so shows that they were given back. */
  private void assertWaitingCommitsStop(Consumer<WriteTransaction> work) {
    try (Session session = db.openSession();
        Listener listener = db.listen("bell")) {
      WriteTransaction cancelled = session.beginWrite(Isolation.READ_COMMITTED);
      work.accept(cancelled);
      cancelled.publish("bell", "cancelled");
      Future<Void> commit = cancelled.commitAsync();
      session.cancel();
      assertThat(assertFails(SqlState.CANCELLED, () -> resultOf(commit)))
          .hasMessageContaining("user request");

      WriteTransaction late = session.beginWrite(Isolation.READ_COMMITTED);
      work.accept(late);
      late.publish("bell", "late");
      session.setStatementTimeout(Duration.ofMillis(50));
      assertThat(assertFails(SqlState.CANCELLED, late::commit)).hasMessageContaining("time-out");
      assertThat(listener.drain(1)).isEmpty();
    }
  }

  @Test
  void dropOfADatabaseDoesNotOvertakeAClosedSessionsAsynchronousLoad() throws Exception {
    Database other = belfry.createDatabase("other");
    other.createIfAbsent(Fixtures.ACCOUNTS);
    Future<Void> commit;
    try (Session session = other.openSession()) {
      WriteTransaction tx = session.beginWrite(Isolation.READ_COMMITTED);
      Fixtures.load(tx, LongStream.range(0, 6000));
      holdNextFlushOf("index-");
      commit = tx.commitAsync();
    }
    awaitOrFail(flushing);
    resumeOnceItWaits(() -> belfry.dropDatabase("other"));
    resultOf(commit);
    crashAndRestart();
    assertThat(belfry.databases()).containsExactly("belfry");
  }

  @Test
  void checkpointDoesNotStallCommits() throws Exception {
    insert(1);
    holdNextFlushOf("index-");
    Future<?> checkpoint = threads.submit(belfry.management()::checkpoint);
    awaitOrFail(flushing);
    insert(2);
    resume.countDown();
    resultOf(checkpoint);
    crashAndRestart();
    assertThat(committedIds()).containsExactly(1L, 2L);
  }

  @Test
  void logStaysWithinItsLimit() {
    restart("max_log_size=64kB");
    long largest = 0;
    for (int i = 0; i < 5000; i++) {
      long cents = i;
      db.write(tx -> tx.upsert(account(cents % 50, "c" + cents, cents)));
      largest = Math.max(largest, statistic("log_bytes"));
    }
    assertThat(largest).isBetween(32L << 10, 65L << 10);
    assertThat(disk.files().keySet().stream().filter(path -> path.endsWith(".log")))
        .hasSizeLessThan(10);
    crashAndRestart();
    assertThat(db.<Long>read(tx -> Fixtures.centsOf(tx, 49))).isEqualTo(4999);
    assertThat(db.<Boolean>read(tx -> tx.get(ACCOUNTS, 50).isEmpty())).isTrue();
  }

  private void resumeOnceItWaits(Runnable call) throws Exception {
    FutureTask<Void> task = new FutureTask<>(call, null);
    Thread thread = new Thread(task);
    thread.start();
    awaitOrFail(
        "the call ends or waits", () -> task.isDone() || thread.getState() == Thread.State.WAITING);
    resume.countDown();
    resultOf(task);
  }

  private void holdNextFlushOf(String folder) {
    disk.beforeNextFlush(path -> path.contains(folder), () -> {
      flushing.countDown();
      awaitOrFail(resume);
    });
  }

  private static CompletableFuture<Void> insertAndNotify(Transactional where, long id) {
    WriteTransaction tx = where.beginWrite(Isolation.READ_COMMITTED);
    tx.insert(account(id));
    tx.publish("bell", Long.toString(id));
    return tx.commitAsync();
  }

  private static List<String> hear(Listener listener, int count) {
    List<String> payloads = new ArrayList<>();
    while (payloads.size() < count) {
      List<Notification> batch = listener.poll(Duration.ofSeconds(30));
      assertThat(batch).isNotEmpty();
      batch.forEach(notification -> payloads.add(notification.payload()));
    }
    return payloads;
  }
}
