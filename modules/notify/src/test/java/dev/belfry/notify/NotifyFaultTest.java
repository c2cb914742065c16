package dev.belfry.notify;

import static dev.belfry.notify.Rig.PAGE;
import static dev.belfry.notify.Rig.assertFails;
import static dev.belfry.notify.Rig.heard;
import static dev.belfry.spi.queue.ByteQueue.PAGE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotifyFaultTest {
  @Test
  void n6DamagedSpillPageEndsOnlyTheListenerThatMeetsIt() {
    try (Rig rig = new Rig("paged", "channel")) {
      NotifySession ear = rig.session(1, "a");
      rig.sendPages("a", 12);
      NotifySession later = rig.session(1, "a");
      rig.disk.flipByte(rig.disk.files().keySet().iterator().next(), 7 * PAGE_BYTES);
      rig.send("a", "1");
      assertThat(heard(ear)).hasSizeBetween(1, 5).containsOnly(PAGE);
      assertFails(SqlState.DATA_CORRUPTED, "wrong checksum", () -> heard(ear));
      assertThat(heard(later)).containsExactly("1");
      assertThat(rig.hub.usage()).isZero();
      rig.runChores();
      assertThat(rig.disk.files()).isEmpty();
    }
  }

  @Test
  void damagedSpillPageRefusesASwap() {
    try (Rig rig = new Rig("paged", "channel")) {
      rig.session(1, "a");
      rig.sendPages("a", 12);
      rig.disk.flipByte(rig.disk.files().keySet().iterator().next(), 2 * PAGE_BYTES);
      assertFails(SqlState.DATA_CORRUPTED, "keeps serving", () -> rig.hub.queueSlot.use("memory"));
    }
  }

  @Test
  void h12FailedSpillRefusesTheCommitAndLosesNothing() {
    try (Rig rig = new Rig("paged", "channel")) {
      NotifySession ear = rig.session(1, "a");
      rig.sendPages("a", 3);
      rig.disk.failWrites(path -> true);
      assertFails(SqlState.IO_ERROR, "spill", () -> rig.send("a", PAGE));
      assertThat(rig.hub.queueSlot.leases()).isZero();
      assertThat(rig.hub.space.promised()).isEqualTo(rig.status("head"));
      rig.disk.heal();
      rig.sendPages("a", 9);
      assertThat(heard(ear)).hasSize(12).containsOnly(PAGE);
    }
  }

  @Test
  void h7FailedReadRingsWithoutHoldingTheReadLock() {
    try (Rig rig = new Rig("paged", "channel")) {
      NotifySession ear = rig.session(1, "a");
      CompletableFuture<Throwable> seenByAnotherThread = new CompletableFuture<>();
      ear.declareCallbacksNonBlocking();
      ear.listener().onReady(() -> {
        if (ear.inbox().ending() != null) {
          CompletableFuture.runAsync(() -> heard(ear))
              .orTimeout(30, TimeUnit.SECONDS)
              .handle((nothing, failure) -> seenByAnotherThread.complete(failure))
              .join();
        }
      });
      rig.sendPages("a", 12);
      rig.disk.failReads(path -> true);
      assertFails(SqlState.IO_ERROR, "cannot be read", () -> heard(ear));
      assertThat(seenByAnotherThread.getNow(null)).hasMessageContaining("cannot be read");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failingExecutorEndsItsSubscriptionOffTheSendersThread(boolean withError) {
    try (Rig rig = new Rig("memory", "channel")) {
      List<Runnable> tasks = new ArrayList<>();
      Executor acceptsOne = task -> {
        if (!tasks.isEmpty() && withError) {
          throw new OutOfMemoryError("no thread");
        } else if (!tasks.isEmpty()) {
          throw new RejectedExecutionException("no thread");
        }
        tasks.add(task);
      };
      Subscription subscription = rig.session(1, "a").listener().subscribe(acceptsOne, n -> {});
      tasks.get(0).run();
      rig.send("a", "1");
      assertThat(subscription.failure()).isEmpty();
      rig.runChores();
      assertThat(subscription.failure().orElseThrow()).hasMessage("no thread");
    }
  }

  @Test
  void h7ListenersAreStillRungWhenNoBackgroundThreadStarts() {
    AtomicBoolean exhausted = new AtomicBoolean(true);
    Executor background = task -> {
      if (exhausted.get()) {
        throw new OutOfMemoryError("no thread");
      }
      task.run();
    };
    try (Rig rig = new Rig("memory", "database", background)) {
      AtomicInteger signals = new AtomicInteger();
      List<NotifySession> ears = List.of(rig.session(1, "a"), rig.session(1, "a"));
      ears.forEach(ear -> ear.listener().onReady(signals::incrementAndGet));
      rig.send("a", "1");
      assertThat(signals).hasValue(2);
      ears.forEach(ear -> assertThat(heard(ear)).containsExactly("1"));
      exhausted.set(false);
      rig.send("a", "2");
      assertThat(signals).hasValue(4);
    }
  }
}
