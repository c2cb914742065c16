package dev.belfry.notify;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a listener's notifications to a subscriber as it asks for them. At most one task runs at a
 * time, and only while there is something to deliver, so an idle subscriber holds no thread.
 */
final class FlowSubscription implements Flow.Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(FlowSubscription.class);

  /** Deliveries after which a task gives its thread back, so that a shared executor is fair. */
  private static final int TURN = 1024;

  /**
   * A reader that keeps up with a fast sender costs it a wake-up or a contended lock for each
   * commit. So when small batches follow each other closely, a task lets this much time pass
   * between them.
   */
  private static final long GATHER_NANOS = 20_000;

  /** Batches are close if this is all that lies between them, a thread's wake-up included. */
  private static final long CLOSE_NANOS = 100_000;

  private static final int SMALL_BATCH = 256;

  // Updaters, since atomic objects would add 40 bytes to every idle subscriber.
  private static final AtomicLongFieldUpdater<FlowSubscription> DEMAND =
      AtomicLongFieldUpdater.newUpdater(FlowSubscription.class, "demand");
  private static final AtomicIntegerFieldUpdater<FlowSubscription> REASONS =
      AtomicIntegerFieldUpdater.newUpdater(FlowSubscription.class, "reasons");

  final SessionListener listener;
  private final Executor executor;
  private final boolean takesTasksAtOnce;
  private final Flow.Subscriber<? super Notification> subscriber;

  @SuppressWarnings("UnusedVariable") // Used through DEMAND.
  private volatile long demand;

  /** Reasons to run that no task has dealt with. Whoever raises it from 0 starts the task. */
  @SuppressWarnings("UnusedVariable") // Used through REASONS.
  private volatile int reasons = 1;

  // The running task's own.
  private int batchSize;
  private long lastBatchNanos;

  private volatile boolean ended;
  private volatile @Nullable IllegalArgumentException badRequest;

  FlowSubscription(
      SessionListener listener,
      Executor executor,
      Flow.Subscriber<? super Notification> subscriber) {
    this.listener = listener;
    this.executor = executor;
    this.takesTasksAtOnce = takesTasksAtOnce(executor);
    this.subscriber = subscriber;
  }

  /** Calls {@code onSubscribe}, during which the first reason keeps any task from starting. */
  void start() {
    boolean attached = listener.attach(this);
    try {
      subscriber.onSubscribe(this);
    } catch (RuntimeException | Error e) {
      cancel();
      throw e;
    }
    if (attached) {
      dispatch();
    } else {
      end(listener.inUse());
    }
  }

  @Override
  public void request(long count) {
    if (count <= 0) {
      badRequest = new IllegalArgumentException("a request must be positive (3.9), not " + count);
    } else {
      DEMAND.accumulateAndGet(this, count, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b);
    }
    schedule();
  }

  @Override
  public void cancel() {
    ended = true;
    listener.detach(this);
  }

  /** Called by a sender, who must not wait in an executor that blocks. */
  void wake() {
    NotifySession session = listener.inbox.session;
    if (takesTasksAtOnce || session.hasNonBlockingCallbacks()) {
      schedule();
    } else if (addReason()) {
      session.runCallback(() -> {
        if (!offerTask()) {
          run();
        }
      });
    }
  }

  private void schedule() {
    if (addReason()) {
      dispatch();
    }
  }

  /** Says whether the caller must start a task. */
  private boolean addReason() {
    return !ended && REASONS.getAndIncrement(this) == 0;
  }

  private void dispatch() {
    if (!offerTask()) {
      inBackground(this::run);
    }
  }

  /** False if the executor would run the task on this thread. */
  private boolean offerTask() {
    Task task = new Task();
    try {
      executor.execute(task);
    } catch (RuntimeException | Error e) {
      inBackground(() -> end(e));
      return true;
    } finally {
      task.dispatcher = null;
    }
    return !task.declined;
  }

  /** The JDK's executors queue a task or refuse it, unless they are given parts that do not. */
  private static boolean takesTasksAtOnce(Executor executor) {
    return isTheJdks(executor)
        && (!(executor instanceof ThreadPoolExecutor pool)
            || (isTheJdks(pool.getQueue()) && isTheJdks(pool.getRejectedExecutionHandler())));
  }

  private static boolean isTheJdks(Object part) {
    return part.getClass().getModule().equals(Executor.class.getModule());
  }

  /** Keeps the subscriber's code off this thread, which may be a sender's, if any other is left. */
  private void inBackground(Runnable work) {
    try {
      listener.inbox.session.hub.dispatcher.background.execute(work);
    } catch (RuntimeException | Error e) {
      end(listener.inbox.ending() == null ? e : listenerEnding());
    }
  }

  private void run() {
    try {
      int delivered = 0;
      for (int seen = REASONS.get(this);
          seen != 0 && !ended;
          seen = REASONS.addAndGet(this, -seen)) {
        while (deliverOne()) {
          batchSize++;
          if (listener.inbox.endedBatch()) {
            paceNextBatch();
          }
          if (++delivered == TURN) {
            dispatch();
            return;
          }
        }
      }
    } catch (RuntimeException | Error e) {
      end(e);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // only speed depends on the yield
  private void paceNextBatch() {
    long now = System.nanoTime();
    if (batchSize < SMALL_BATCH && now - lastBatchNanos < CLOSE_NANOS) {
      for (long until = now + GATHER_NANOS; now - until < 0; now = System.nanoTime()) {
        Thread.yield(); // the sender may be on this core
      }
    }
    batchSize = 0;
    lastBatchNanos = now;
  }

  private boolean deliverOne() {
    if (badRequest != null) {
      end(badRequest);
    } else if (listener.inbox.ending() != null) {
      end(listenerEnding());
    }
    if (ended || DEMAND.get(this) == 0) {
      return false;
    }
    Notification next = listener.inbox.takeOne();
    if (next == null) {
      return false;
    }
    if (DEMAND.get(this) != Long.MAX_VALUE) {
      DEMAND.decrementAndGet(this);
    }
    subscriber.onNext(next);
    return true;
  }

  /** Null if the application closed the listener while it was sound. */
  private @Nullable BelfryException listenerEnding() {
    BelfryException reason = listener.inbox.ending();
    boolean asked =
        reason != null && reason.code().equals(SqlState.CLOSED) && listener.isClosedByApplication();
    return asked ? null : reason;
  }

  private void end(@Nullable Throwable failure) {
    if (ended) {
      return;
    }
    cancel();
    try {
      if (failure == null) {
        subscriber.onComplete();
      } else {
        subscriber.onError(failure);
      }
    } catch (RuntimeException | Error e) {
      LOG.warn("a subscriber of session " + listener.sessionId() + " failed", e);
    }
  }

  /** Declines to run inside {@code execute}, since that thread may be a sender's. */
  private final class Task implements Runnable {
    volatile @Nullable Thread dispatcher = Thread.currentThread();
    boolean declined;

    @Override
    public void run() {
      if (dispatcher == Thread.currentThread()) {
        declined = true;
      } else {
        FlowSubscription.this.run();
      }
    }
  }
}
