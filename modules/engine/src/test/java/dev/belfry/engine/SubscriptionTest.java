package dev.belfry.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Subscription;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Subscriptions that have a session of their own. */
class SubscriptionTest extends EngineTestBase {
  @Test
  void anIdleOneHoldsUnderOneKibibyte() throws Exception {
    int count = 20_000;
    List<Subscription> idle = new ArrayList<>(count);
    ExecutorService executor = Executors.newSingleThreadExecutor();
    try {
      db.subscribe("first", executor, notification -> {}).close();
      long before = liveHeapBytes();
      for (int i = 0; i < count; i++) {
        idle.add(db.subscribe("idle" + i, executor, notification -> {}));
      }
      resultOf(executor.submit(() -> {})); // each one's first task has then run
      assertThat((liveHeapBytes() - before) / count).isLessThan(1024);
    } finally {
      idle.forEach(Subscription::close);
      executor.shutdown();
    }
  }

  @Test
  void closingEndsItAndItsSessionWheneverItsEndIsAskedFor() {
    Subscription early = db.subscribe("bell", threads, notification -> {});
    Subscription late = db.subscribe("bell", threads, notification -> {});
    Future<Void> earlyEnd = early.ended().toCompletableFuture();
    assertThat(earlyEnd).isNotDone();
    assertThat(belfry.management().sessions().rows()).hasSize(2);
    early.close();
    late.close();
    assertThat(earlyEnd).isDone();
    assertThat(late.ended()).isCompleted();
    assertThat(belfry.management().sessions().rows()).isEmpty();
  }

  @Test
  void aCallbackThatThrowsEndsItAndItsSession() {
    RuntimeException thrown = new IllegalStateException("from the callback");
    Subscription subscription = db.subscribe("bell", threads, notification -> {
      throw thrown;
    });
    Future<Void> end = subscription.ended().toCompletableFuture();
    db.write(tx -> tx.publish("bell", ""));
    assertThatThrownBy(() -> resultOf(end)).isSameAs(thrown);
    assertThat(belfry.management().sessions().rows()).isEmpty();
    subscription.close();
    assertThat(subscription.failure()).containsSame(thrown);
  }

  /** The serial collector leaves some garbage in place, except at every fourth collection. */
  private static long liveHeapBytes() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      System.gc();
      least = Math.min(
          least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}
