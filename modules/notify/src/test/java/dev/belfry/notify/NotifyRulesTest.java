package dev.belfry.notify;

import static dev.belfry.notify.Rig.PAGE;
import static dev.belfry.notify.Rig.assertFails;
import static dev.belfry.notify.Rig.heard;
import static dev.belfry.notify.Rig.prepare;
import static dev.belfry.notify.Rig.sending;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Notification;
import dev.belfry.api.Subscription;
import dev.belfry.spi.Plugin;
import dev.belfry.testkit.support.Latches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class NotifyRulesTest extends OnEveryPair {
  @Test
  void n1n3n4RepeatsAreDroppedUnlessTheFirstWasRolledBack() {
    PreparedNotify prepared = prepare(rig.sender, tx -> {
      sending("a", "1", "2", "1").accept(tx);
      StagedNotify.Mark mark = tx.mark();
      sending("a", "gone", "3", "2").accept(tx);
      tx.rollbackTo(mark);
      sending("a", "4", "3", "1").accept(tx);
    });
    assertThat(heard(ear)).isEmpty();
    rig.publish(prepared);
    rig.send("a", "1");
    assertThat(heard(ear)).containsExactly("1", "2", "4", "3", "1");
  }

  @Test
  void n2n3LimitsAreExactAndARefusalStagesNothing() {
    reopen(
        "belfry.queue_size",
        "4MB",
        "belfry.memory_queue_size",
        "4MB",
        "belfry.notify_transaction_size",
        "2MB");
    rig.commit(rig.sender, tx -> {
      for (String bad : List.of("", "é".repeat(32), "a\0", "\uD800")) {
        assertFails("22023", "63 bytes", () -> tx.publish(bad, new byte[0]));
      }
      assertFails("22023", "1048576", () -> tx.publish("a", new byte[(1 << 20) + 1]));
      tx.publish("a", new byte[1 << 20]);
      assertFails("54000", "2 MiB", () -> tx.publish("b", new byte[1 << 20]));
      tx.publish("c".repeat(63), new byte[0]);
      tx.publish("A", new byte[0]);
    });
    assertThat(heard(ear)).containsExactly("\0".repeat(1 << 20));
  }

  @Test
  void n5SenderHearsItselfAndOtherDatabasesHearNothing() {
    NotifySession foreign = rig.session(2, "a");
    rig.commit(rig.sender, sending("a", "1").andThen(tx -> tx.listen("a")));
    assertThat(rig.sender.listener().drain(9))
        .containsExactly(Notification.of("a", "1", rig.sender.id));
    assertThat(heard(foreign)).isEmpty();
  }

  @Test
  void n6NothingArrivesInsideATransaction() {
    AtomicInteger signals = new AtomicInteger();
    ear.declareCallbacksNonBlocking();
    ear.listener().onReady(signals::incrementAndGet);
    ear.transactionStarted();
    rig.send("a", "1");
    assertThat(heard(ear)).isEmpty();
    assertThat(signals).hasValue(0);
    ear.transactionEnded();
    assertThat(signals).hasValue(1);
    assertThat(heard(ear)).containsExactly("1");
  }

  @Test
  void n7n8n9n11ChangesCollapseAndEachSubscriptionKeepsItsRange() {
    rig.commit(ear, tx -> tx.listen("c"));
    for (String channel : List.of("a", "b", "c")) {
      rig.send(channel, "old " + channel);
    }
    PreparedNotify prepared = prepare(ear, tx -> {
      tx.listen("d");
      tx.unlistenAll();
      tx.listen("a");
      tx.listen("b");
      tx.unlisten("never");
    });
    assertThat(ear.channels()).containsExactly("a", "c");
    rig.publish(prepared);
    rig.send("b", "new b");
    assertThat(ear.channels()).containsExactly("a", "b");
    assertThat(heard(ear)).containsExactly("old a", "new b");
  }

  @Test
  void n10h9AbortLeavesNothingBehind() {
    prepare(ear, sending("a", "no").andThen(tx -> tx.unlisten("a")).andThen(tx -> tx.listen("b")))
        .abort();
    assertThat(rig.hub.space.promised()).isZero();
    assertThat(rig.hub.queueSlot.leases()).isZero();
    assertThat(ear.inbox().channels.names()).containsExactly("a");
    rig.send("b", "no");
    rig.send("a", "yes");
    assertThat(heard(ear)).containsExactly("yes");
  }

  @Test
  void h1StagedListenHearsExactlyWhatIsPublishedAfterIt() {
    PreparedNotify listen = prepare(ear, tx -> tx.listen("c"));
    rig.send("c", "early");
    PreparedNotify before = prepare(rig.sender, sending("c", "before"));
    rig.hub.publish(() -> {}, List.of(before, listen, prepare(rig.sender, sending("c", "after"))));
    assertThat(heard(ear)).containsExactly("after");
  }

  @Test
  void n13n14h2h3h4CommitsDuringAReadNeitherFreeNorSkipNorRepeat() {
    rig.send("a", "1");
    long[] pos = new long[1];
    rig.duringNextRead.set(() -> {
      rig.sendPages("other", 12);
      pos[0] = ear.inbox().pos();
      assertThat(rig.status("tail")).isZero();
    });
    assertThat(heard(ear)).containsExactly("1");
    assertThat(ear.inbox().pos()).isGreaterThanOrEqualTo(pos[0]).isPositive();
    assertThat(heard(ear)).isEmpty();
  }

  @Test
  void n16h6WakesOnceUntilAReadBeginsAndThenAgain() {
    rig.send("a", "1");
    rig.send("a", "2");
    assertThat(rig.status("wakeups")).isOne();
    rig.duringNextRead.set(() -> rig.send("a", "3"));
    assertThat(heard(ear)).containsExactly("1", "2");
    assertThat(rig.status("wakeups")).isEqualTo(2);
    assertThat(heard(ear)).containsExactly("3");
  }

  @Test
  void h5IdleListenersNeverFillTheQueue() {
    rig.session(2, "a");
    for (int i = 0; i < 100; i++) {
      rig.send("other", PAGE);
      rig.runChores();
      assertThat(rig.hub.usage()).isLessThanOrEqualTo(5.0 / 32);
    }
    rig.sendPages("other", 100); // Even if the background never runs, they are not to blame.
    assertThat(rig.status("dropped_listeners")).isZero();
  }

  @Test
  void h7InterruptLosesNothingAndAFailedReadEndsTheListener() {
    Thread.currentThread().interrupt();
    assertFails("57014", "interrupted", () -> ear.listener().poll(Duration.ofSeconds(9)));
    assertThat(Thread.interrupted()).isTrue();
    rig.send("a", "1");
    rig.duringNextRead.set(() -> rig.hub.queueSlot.use(queue.equals("paged") ? "memory" : "paged"));
    assertThat(heard(ear)).containsExactly("1");
    rig.send("a", "2");
    rig.duringNextRead.set(() -> {
      throw new IllegalStateException("broken");
    });
    assertFails("XX000", "broken", () -> heard(ear));
  }

  @Test
  void n12n22n23TailIsLazyAndUsageEndsAtZero() {
    rig.send("a", "1");
    heard(ear);
    rig.send("a", "2");
    synchronized (rig.hub.dispatcher) {
      assertThat(rig.hub.dispatcher.roster.tail()).isZero();
    }
    rig.sendPages("a", 16);
    assertThat(rig.hub.usage()).isEqualTo(0.5);
    assertThat(heard(ear)).hasSize(17);
    rig.runChores();
    assertThat(rig.disk.usedBytes()).isZero();
    assertThat(rig.hub.usage()).isZero();
  }

  @Test
  void n24WarnsFromHalfFullEveryFiveSeconds() {
    rig.sendPages("a", 16);
    assertThat(rig.sender.takeWarnings()).isEmpty();
    rig.sendPages("a", 1);
    assertThat(rig.sender.takeWarnings()).singleElement().asString().contains("50%", "session 2");
    rig.sendPages("a", 1);
    assertThat(rig.sender.takeWarnings()).isEmpty();
    rig.nanos += 5_000_000_000L;
    rig.sendPages("a", 1);
    assertThat(rig.sender.takeWarnings()).hasSize(1);
  }

  @Test
  void n25DropsOnlyTheSlowListenerAndOnlyIfThatHelps() {
    NotifySession quick = rig.session(1, "a");
    rig.send("a", "1");
    assertFails("54000", "256 KiB", () -> rig.send("a", PAGE.repeat(32)));
    assertThat(rig.status("dropped_listeners")).isZero();
    assertThat(heard(quick)).containsExactly("1");
    for (int i = 0; i < 50; i++) {
      rig.send("a", PAGE);
      assertThat(heard(quick)).containsExactly(PAGE);
    }
    assertFails("54000", "missed", () -> heard(ear));
  }

  @Test
  void n25h10h12RefusesTheCommitThatDoesNotFitUntilTheListenerReads() {
    reopen("belfry.queue_full", "fail_commit");
    rig.sendPages("a", 30);
    PreparedNotify fits = prepare(rig.sender, sending("a", PAGE));
    assertFails("54000", "session 2", () -> rig.send("a", PAGE));
    rig.disk.failWrites(path -> true);
    rig.publish(fits);
    assertThat(heard(ear)).hasSize(31);
    rig.disk.heal();
    rig.send("a", PAGE);
    assertThat(heard(ear)).hasSize(1);
  }

  @Test
  void n15n17n18n19n20CountersFollowTheRegistry() {
    for (int i = 1; i < 10_000; i++) {
      rig.session(1 + i % 2, "c" + i);
    }
    rig.send("other", "1");
    assertThat(
            List.of(rig.status("visits"), rig.status("wakeups"), rig.status("direct_advancements")))
        .isEqualTo(
            switch (registry) {
              case "channel" -> List.of(0L, 0L, 0L);
              case "direct" -> List.of(10_000L, 0L, 10_000L);
              default -> List.of(10_000L, 5_000L, 0L);
            });
    rig.sendPages("other", 3);
    assertThat(rig.status("wakeups")).isEqualTo(registry.equals("database") ? 5_000 : 0);
    rig.sendPages("other", 1);
    rig.runChores();
    assertThat(rig.status("needless_wakeups")).isEqualTo(registry.equals("channel") ? 0 : 10_000);
    assertThat(rig.status("tail")).isEqualTo(rig.status("head"));
  }

  @Test
  void n21h11LaggardsAreWokenInTurnEvenIfOneCloses() {
    rig.hub.registrySlot.use("database");
    ear.close();
    NotifySession first = rig.session(2, "a");
    NotifySession second = rig.session(2, "a");
    NotifySession third = rig.session(2, "a");
    rig.sendPages("a", 6);
    assertThat(rig.status("wakeups")).isOne();
    first.close();
    assertThat(second.inbox().isWakeupPending()).isTrue();
    assertThat(third.inbox().isWakeupPending()).isFalse();
    rig.runChores();
    assertThat(third.inbox().donePos()).isEqualTo(rig.status("head"));
  }

  @Test
  void preparedCommitAndBacklogSurviveEveryPluginLeaving() {
    reopen("belfry.plugin_timeout", "1s");
    rig.send("a", "1");
    PreparedNotify straggler = prepare(rig.sender, sending("a", "2"));
    var all = rig.plugins.all(Plugin.class);
    all.forEach(rig.plugins::remove);
    rig.publish(straggler);
    assertFails("57P03", "retry", () -> rig.send("a", "no"));
    assertThat(ear.listener().drain(1)).extracting(Notification::payload).containsExactly("1");
    all.forEach(rig.plugins::add);
    rig.send("a", "3");
    assertThat(heard(ear)).containsExactly("2", "3");
    assertThat(rig.hub.status().rows().get(0)).startsWith(queue, registry);
  }

  @Test
  void callbackNeverRunsOnTheSenderAndEndsByThrowing() {
    List<String> seen = new ArrayList<>();
    Subscription subscription = ear.listener().subscribe(Runnable::run, n -> {
      seen.add(n.payload());
      throw new ArithmeticException();
    });
    rig.runChores();
    rig.send("a", "1", "2");
    assertThat(seen).isEmpty();
    assertFails("55006", "subscription", () -> heard(ear));
    rig.runChores();
    assertThat(seen).containsExactly("1");
    assertThat(subscription.failure()).containsInstanceOf(ArithmeticException.class);
    assertThat(heard(ear)).containsExactly("2");
  }

  @Test
  void publisherGivesOnlyWhatIsRequested() {
    List<Object> seen = new ArrayList<>();
    ear.listener().publisher(Runnable::run).subscribe(new Flow.Subscriber<>() {
      @Override
      public void onSubscribe(Flow.Subscription s) {
        s.request(2);
      }

      @Override
      public void onNext(Notification n) {
        seen.add(n.payload());
      }

      @Override
      public void onError(Throwable t) {
        seen.add(t);
      }

      @Override
      public void onComplete() {
        seen.add("end");
      }
    });
    rig.send("a", "1", "2", "3");
    rig.runChores();
    ear.listener().close();
    rig.runChores();
    assertThat(seen).containsExactly("1", "2", "end");
  }

  @Test
  void closingTheEngineEndsABlockedWait() {
    FutureTask<?> wait = new FutureTask<>(() -> ear.listener().poll(Duration.ofDays(1)));
    Thread thread = new Thread(wait);
    thread.start();
    Latches.awaitOrFail("waiting", () -> thread.getState() == Thread.State.TIMED_WAITING);
    rig.close();
    assertThat(wait)
        .failsWithin(Duration.ofSeconds(30))
        .withThrowableThat()
        .withMessageContaining("08003");
  }
}
