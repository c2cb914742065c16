package dev.belfry.storage.commit;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Directory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Times out the calls into one store that others wait for. Thread-safe.
 *
 * <p>A call may take as long as its data needs, so what is limited is the time without a sign of
 * progress: an entry applied or copied, or file I/O. A slow disk is no hang, so I/O counts while it
 * lasts. The time is counted in the watchdog's own looks, so that a paused JVM uses none of it.
 */
final class StoreWatchdog implements AutoCloseable {
  private static final int LOOKS_PER_TIMEOUT = 10;

  /** The setting also bounds the wait for a missing plugin, for which even 0 makes sense. */
  private static final Duration MIN_TIMEOUT = Duration.ofSeconds(1);

  private final String pluginName;
  private final Duration timeout;
  private final Map<Thread, Call> calls = new ConcurrentHashMap<>();
  private final LongAdder steps = new LongAdder();
  private final LongAdder runningTransfers = new LongAdder();
  private final Thread watcher = daemon("belfry-index-watchdog", this::watchCalls);
  private volatile @Nullable BelfryException givenUp;
  private volatile boolean closed;

  private StoreWatchdog(String pluginName, Duration timeout) {
    this.pluginName = pluginName;
    this.timeout = Comparators.max(timeout, MIN_TIMEOUT);
  }

  static StoreWatchdog start(String pluginName, Duration timeout) {
    StoreWatchdog watchdog = new StoreWatchdog(pluginName, timeout);
    watchdog.watcher.start();
    return watchdog;
  }

  /** The same files, whose use counts as progress, and which cannot be changed after a close. */
  Directory watch(Directory directory) {
    return new WatchedDirectory(directory, this);
  }

  /** Fails once the store has been given up, so that a call which was left behind ends. */
  void noteProgress() {
    checkNotGivenUp();
    steps.increment();
  }

  /**
   * Runs {@code work} on this thread. If it hangs, {@code onHang} runs on another, this one is
   * interrupted, and the call fails if it ever returns, which is not before {@code onHang} has.
   */
  <T> T callHere(Supplier<T> work, Consumer<BelfryException> onHang) {
    Call call = new Call(onHang);
    calls.put(call.thread, call);
    try {
      return work.get();
    } finally {
      calls.remove(call.thread);
      call.end();
    }
  }

  /** Runs {@code work} on a thread that is left behind if it hangs. Interrupts are kept. */
  <T> T callAside(Supplier<T> work) {
    return await(caller -> work.get(), false);
  }

  void runAside(Runnable work) {
    var unused = callAside(() -> {
      work.run();
      return true;
    });
  }

  /**
   * As {@link #callAside}, but {@code work} may hand tasks back to the calling thread. If one of
   * them throws, or that thread is interrupted, the store is given up.
   */
  <T> T callCancellably(Function<Executor, T> work) {
    return await(work, true);
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(watcher);
  }

  boolean isClosed() {
    return closed;
  }

  /** Readers go on beside a hung call, so only a watched thread's reads show progress. */
  boolean watchesThisThread() {
    return calls.containsKey(Thread.currentThread());
  }

  void transferBegan() {
    runningTransfers.increment();
  }

  void transferEnded() {
    steps.increment();
    runningTransfers.decrement();
  }

  private <T> T await(Function<Executor, T> work, boolean cancellable) {
    BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    CompletableFuture<T> result = new CompletableFuture<>();
    var unused = result.whenComplete((value, failure) -> tasks.add(() -> {}));
    Runnable watched = () -> {
      try {
        result.complete(callHere(() -> work.apply(tasks::add), result::completeExceptionally));
      } catch (RuntimeException | Error e) {
        result.completeExceptionally(e);
      }
    };
    daemon("belfry-index-call", watched).start();
    if (cancellable) {
      runUntilDone(tasks, result);
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(e.getCause() == null ? e : e.getCause());
      throw e;
    }
  }

  private void runUntilDone(BlockingQueue<Runnable> tasks, CompletableFuture<?> result) {
    BelfryException cancelled = new BelfryException(SqlState.CANCELLED, "the swap was interrupted");
    try {
      while (!result.isDone() || !tasks.isEmpty()) {
        tasks.take().run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      givenUp = cancelled;
      throw cancelled;
    } catch (RuntimeException | Error e) {
      givenUp = cancelled;
      throw e;
    }
  }

  private void checkNotGivenUp() {
    BelfryException reason = givenUp;
    if (reason != null) {
      throw reason;
    }
  }

  private void watchCalls() {
    long stepsSeen = 0;
    while (!closed || !calls.isEmpty()) {
      LockSupport.parkNanos(timeout.toNanos() / LOOKS_PER_TIMEOUT);
      long stepsNow = steps.sum();
      boolean moved = stepsNow != stepsSeen || runningTransfers.sum() > 0;
      stepsSeen = stepsNow;
      for (Call call : List.copyOf(calls.values())) {
        call.idleLooks = moved ? 0 : call.idleLooks + 1;
        if (call.idleLooks > LOOKS_PER_TIMEOUT) {
          calls.remove(call.thread, call);
          call.giveUp();
        }
      }
    }
  }

  private static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Ends or is given up, whichever takes its monitor first. */
  private final class Call {
    final Thread thread = Thread.currentThread();
    final Consumer<BelfryException> onHang;

    /** The watcher's own. */
    int idleLooks;

    @GuardedBy("this")
    private boolean ended;

    @GuardedBy("this")
    private @Nullable BelfryException hang;

    Call(Consumer<BelfryException> onHang) {
      this.onHang = onHang;
    }

    synchronized void giveUp() {
      if (!ended) {
        hang = new BelfryException(
            SqlState.WRONG_STATE,
            "the index plugin \"%s\" made no progress for %d ms (belfry.plugin_timeout)"
                .formatted(pluginName, timeout.toMillis()));
        givenUp = hang;
        onHang.accept(hang);
        thread.interrupt();
      }
    }

    synchronized void end() {
      ended = true;
      if (hang != null) {
        Thread.interrupted(); // the interrupt was the watchdog's
        throw hang;
      }
    }
  }
}
