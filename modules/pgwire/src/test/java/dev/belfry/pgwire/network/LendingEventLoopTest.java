package dev.belfry.pgwire.network;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a borrower does to the thread reaches neither the loop nor the next borrower. */
class LendingEventLoopTest {
  private final CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
  private final ThreadFactory factory = task -> {
    Thread thread = new Thread(task);
    thread.setUncaughtExceptionHandler((ended, failure) -> uncaught.complete(failure));
    return thread;
  };
  private final StatementThreads workers = new StatementThreads(factory);
  private final LendingEventLoop loop = new LendingEventLoop(
      null, task -> factory.newThread(task).start(), new BusyPollStrategy(), workers);

  @AfterEach
  void stop() {
    assertThat(loop.shutdownGracefully(0, 10, SECONDS).awaitUninterruptibly(10, SECONDS))
        .isTrue();
    workers.shutdown();
  }

  @Test
  void failureOfABorrowerIsReportedAndTheLoopGoesOn() throws Exception {
    RuntimeException failure = new IllegalStateException();
    CompletableFuture<Boolean> next = lendAfter(() -> {
      throw failure;
    });
    assertThat(next.get(10, SECONDS)).isFalse();
    assertThat(uncaught.get(10, SECONDS)).isSameAs(failure);
  }

  @Test
  void interruptEndsWithItsLoan() throws Exception {
    assertThat(lendAfter(() -> Thread.currentThread().interrupt()).get(10, SECONDS))
        .isFalse();
  }

  /** Tells whether the borrower that comes right after this one finds its thread interrupted. */
  private CompletableFuture<Boolean> lendAfter(Runnable first) {
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    loop.execute(() -> {
      loop.lend(first, next::completeExceptionally);
      loop.lend(() -> next.complete(Thread.interrupted()), next::completeExceptionally);
    });
    return next;
  }
}
