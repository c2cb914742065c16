package dev.belfry.engine;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An application's callback blocks, and nobody else notices. */
class BlockingCallbackTest extends EngineTestBase {
  private final CountDownLatch blocked = new CountDownLatch(1);
  private final CountDownLatch resume = new CountDownLatch(1);
  private final AtomicInteger blocking = new AtomicInteger();

  @AfterEach
  void resume() {
    resume.countDown();
  }

  @Test
  void readyCallback() {
    Listener listener = db.listen("news");
    listener.onReady(this::block);
    assertOthersGoOn();
    for (int i = 0; i < 3; i++) {
      assertThat(listener.drain(10)).isNotEmpty();
      db.write(tx -> tx.publish("news", "again"));
    }
    assertThat(blocking).hasValue(1);
  }

  @Test
  void subscriptionsExecutor() {
    AtomicBoolean full = new AtomicBoolean();
    Executor bounded = task -> {
      if (full.get()) {
        block();
      }
      task.run();
    };
    CountDownLatch heard = new CountDownLatch(1);
    try (Listener listener = db.listen("news")) {
      var unused = listener.subscribe(bounded, notification -> heard.countDown());
      full.set(true);
      // The subscription's first task may still be running, and deliver without the executor.
      awaitOrFail("a call of the executor", () -> {
        db.write(tx -> tx.publish("news", "wake up"));
        return blocking.get() > 0;
      });
      assertOthersGoOn();
      resume.countDown();
      awaitOrFail(heard);
    }
  }

  @Test
  void stageOfAnAsynchronousCommit() throws Exception {
    CompletableFuture<Void> stage;
    try (Session session = db.openSession()) {
      stage = commitThen(session, this::block);
      assertOthersGoOn();
    }
    resume.countDown();
    resultOf(stage);
  }

  @Test
  void declaredCallbacksRunOnTheCommittingThread() throws Exception {
    List<String> callers = new CopyOnWriteArrayList<>();
    Runnable noteCaller = () -> callers.add(Thread.currentThread().getName());
    try (Session session = db.openSession()) {
      session.declareCallbacksNonBlocking();
      session.write(tx -> tx.listen("news"));
      session.listener().onReady(noteCaller);
      db.write(tx -> tx.publish("news", "now"));
      resultOf(commitThen(session, noteCaller));
    }
    assertThat(callers).startsWith(Thread.currentThread().getName()).contains("belfry-commit");
  }

  private CompletableFuture<Void> commitThen(Session session, Runnable action) {
    CountDownLatch attached = new CountDownLatch(1);
    disk.beforeNextFlush(() -> awaitOrFail(attached));
    WriteTransaction tx = session.beginWrite(Isolation.READ_COMMITTED);
    tx.insert(Fixtures.account(100));
    CompletableFuture<Void> stage = tx.commitAsync().thenRun(action);
    attached.countDown();
    return stage;
  }

  private void assertOthersGoOn() {
    CountDownLatch woken = new CountDownLatch(1);
    db.listen("news").onReady(woken::countDown);
    db.write(tx -> {
      tx.insert(Fixtures.account(1));
      tx.publish("news", "first");
    });
    awaitOrFail(blocked);
    awaitOrFail(woken);
    insert(2);
    assertThat(committedIds()).contains(1L, 2L);
    assertThat(blocking).as("callbacks that still block").hasValue(1);
  }

  private void block() {
    blocking.incrementAndGet();
    blocked.countDown();
    try {
      awaitOrFail(resume);
    } finally {
      blocking.decrementAndGet();
    }
  }
}
