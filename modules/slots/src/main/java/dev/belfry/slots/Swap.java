package dev.belfry.slots;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Runs one swap on a thread of its own, and gives it up if it stalls or is cancelled. */
final class Swap implements Progress {
  private final Duration timeout;

  @GuardedBy("this")
  private long aliveNanos = System.nanoTime();

  @GuardedBy("this")
  private boolean irrevocable;

  @GuardedBy("this")
  private boolean finished;

  @GuardedBy("this")
  private @Nullable Throwable failure;

  Swap(Duration timeout) {
    this.timeout = timeout;
  }

  /** Runs the steps and returns why they failed, or null. An interrupt cancels if allowed to. */
  @Nullable
  Throwable run(String threadName, Runnable steps, boolean interruptible) {
    Thread worker = new Thread(() -> work(steps), threadName);
    worker.setDaemon(true);
    worker.start();
    return watch(interruptible);
  }

  @Override
  public synchronized void checkAlive() {
    if (failure != null) {
      throw new BelfryException(SqlState.CANCELLED, "the swap was given up", failure);
    }
    aliveNanos = System.nanoTime();
  }

  /** From here on the swap is not given up. Throws if it already has been. */
  synchronized void passPointOfNoReturn() {
    checkAlive();
    irrevocable = true;
  }

  synchronized void cancel() {
    giveUp(new BelfryException(SqlState.CANCELLED, "the swap was cancelled"));
  }

  @GuardedBy("this")
  private void giveUp(BelfryException reason) {
    if (!irrevocable && !finished) {
      finish(reason);
    }
  }

  private void work(Runnable steps) {
    try {
      steps.run();
      finish(null);
    } catch (RuntimeException | Error e) {
      finish(e);
    }
  }

  private synchronized void finish(@Nullable Throwable reason) {
    if (!finished) {
      finished = true;
      failure = reason;
      notifyAll();
    }
  }

  private synchronized @Nullable Throwable watch(boolean interruptible) {
    boolean interrupted = false;
    while (!finished) {
      long leftNanos = timeout.toNanos() - (System.nanoTime() - aliveNanos);
      if (leftNanos <= 0 && !irrevocable) {
        giveUp(new BelfryException(
            SqlState.WRONG_STATE, "it made no progress for " + timeout.toMillis() + " ms"));
        continue;
      }
      try {
        NANOSECONDS.timedWait(this, irrevocable ? Long.MAX_VALUE : leftNanos);
      } catch (InterruptedException e) {
        interrupted = true;
        if (interruptible) {
          cancel();
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return failure;
  }
}
