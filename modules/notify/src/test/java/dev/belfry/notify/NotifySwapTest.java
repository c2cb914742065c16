package dev.belfry.notify;

import static dev.belfry.notify.Rig.PAGE;
import static dev.belfry.notify.Rig.assertFails;
import static dev.belfry.notify.Rig.heard;
import static dev.belfry.notify.Rig.sending;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Notification;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.Interest;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.registry.Roster;
import dev.belfry.testkit.support.TestSize;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class NotifySwapTest {
  private static final int ROUNDS = TestSize.of("belfry.swapRounds", 12, 30);

  @Test
  void swapsUnderSendersAndListenersLoseRepeatAndReorderNothing() {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Rig rig = new Rig(
        "paged",
        "channel",
        threads,
        "belfry.queue_size",
        "64MB",
        "belfry.memory_queue_size",
        "64MB")) {
      AtomicBoolean over = new AtomicBoolean();
      Semaphore commits = new Semaphore(0);
      AtomicInteger received = new AtomicInteger();
      List<CompletableFuture<Void>> work = new ArrayList<>();
      for (String channel : List.of("a", "b")) {
        NotifySession sender = rig.session(1);
        NotifySession ear = rig.session(1, channel);
        rig.session(1, "idle");
        work.add(runAsync(() -> receive(ear, received), threads));
        work.add(runAsync(
            () -> {
              for (int i = 0; !over.get(); i++) {
                commits.acquireUninterruptibly();
                rig.commit(sender, sending(channel, payload(i)));
                rig.commit(ear, i % 2 == 0 ? tx -> tx.listen("c") : tx -> tx.unlisten("c"));
              }
              rig.commit(sender, sending(channel, "end"));
            },
            threads));
      }
      for (int round = 0; round < ROUNDS; round++) {
        commits.release(100);
        rig.hub.queueSlot.use(round % 2 == 0 ? "memory" : "paged");
        commits.release(100);
        rig.hub.registrySlot.use(List.of("direct", "database", "channel").get(round % 3));
        commits.release(100);
        List<? extends Plugin> leaving = round % 5 == 0 ? rig.plugins.all(Plugin.class) : List.of();
        leaving.forEach(rig.plugins::remove);
        leaving.forEach(rig.plugins::add);
        int sent = 300 * (round + 1);
        awaitOrFail("all arrive", () -> {
          work.forEach(each -> each.getNow(null));
          return received.get() == sent;
        });
      }
      over.set(true);
      commits.release(2);
      work.forEach(CompletableFuture::join);
      assertThat(rig.hub.queueSlot.leases()).isZero();
      assertThat(rig.hub.space.promised()).isEqualTo(rig.status("head"));
    } finally {
      threads.shutdown();
    }
  }

  private static void receive(NotifySession ear, AtomicInteger received) {
    for (int next = 0; ; ) {
      for (Notification notification : ear.listener().poll(Duration.ofMinutes(2))) {
        if (notification.payload().equals("end")) {
          return;
        }
        assertThat(notification.payload()).isEqualTo(payload(next++));
        received.incrementAndGet();
      }
    }
  }

  private static String payload(int number) {
    return (number + ",").repeat(number * 31 % 1500 + 1);
  }

  @Test
  void backlogThatDoesNotFitRefusesTheSwap() {
    try (Rig rig = new Rig("paged", "channel", "belfry.memory_queue_size", "64kB")) {
      NotifySession ear = rig.session(1, "a");
      rig.sendPages("a", 10);
      assertFails(SqlState.LIMIT_EXCEEDED, "64 KiB", () -> rig.hub.queueSlot.use("memory"));
      assertThat(heard(ear)).hasSize(10).containsOnly(PAGE);
    }
  }

  @Test
  void smallQueueTakesOverFromALongOneWhoseTailMovesDuringTheCopy() {
    try (Rig rig = new Rig(
        "paged", "channel", "belfry.queue_size", "4MB", "belfry.memory_queue_size", "64kB")) {
      NotifySession ear = rig.session(1, "a");
      rig.sendPages("a", 100);
      rig.duringNextCreate.set(() -> heard(ear));
      rig.hub.queueSlot.use("memory");
      for (int i = 0; i < 50; i++) {
        rig.send("a", PAGE);
        assertThat(heard(ear)).containsExactly(PAGE);
      }
    }
  }

  @Test
  void savingTheBacklogOfAVacantSlotDoesNoIoUnderThePublishLock() {
    try (Rig rig = new Rig("memory", "channel")) {
      NotifySession ear = rig.session(1, "a");
      rig.sendPages("a", 3);
      AtomicBoolean locked = new AtomicBoolean();
      rig.disk.beforeEachStep(
          step -> locked.compareAndSet(false, Thread.holdsLock(rig.hub.dispatcher)));
      rig.plugins.all(QueuePlugin.class).forEach(rig.plugins::remove);
      assertThat(rig.disk.usedBytes()).isGreaterThan(3L * PAGE.length());
      assertThat(locked).isFalse();
      assertThat(heard(ear)).hasSize(3).containsOnly(PAGE);
    }
  }

  @Test
  @SuppressWarnings("GuardedBy") // The lock is held, but cannot be resolved from a test.
  void hungRegistryIsLeftBehindWithoutAJournalThatGrows() {
    CountDownLatch resume = new CountDownLatch(1);
    try (Rig rig = new Rig("memory", "channel", "belfry.plugin_timeout", "2s")) {
      NotifySession ear = rig.session(1, "a");
      rig.plugins.add(new Hanging(resume));
      assertFails(SqlState.WRONG_STATE, "no progress", () -> rig.hub.registrySlot.use("hanging"));
      rig.commit(ear, tx -> tx.listen("b"));
      synchronized (rig.hub.dispatcher) {
        assertThat(rig.hub.dispatcher.registry.journal).isNull();
      }
      rig.hub.registrySlot.use("direct");
      rig.send("b", "1");
      assertThat(heard(ear)).containsExactly("1");
    } finally {
      resume.countDown();
    }
  }

  private record Hanging(CountDownLatch resume) implements RegistryPlugin, Registry {
    @Override
    public String name() {
      return "hanging";
    }

    @Override
    public Registry create(Settings settings) {
      return this;
    }

    @Override
    public void add(Interest interest) {
      awaitOrFail(resume);
    }

    @Override
    public void committed(Roster roster, long databaseId, List<String> channels) {}
  }
}
