package dev.belfry.notify;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.NotificationSource;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The application's handle on an {@link Inbox}: it lets one way of receiving be used at a time. */
final class SessionListener implements Listener {
  final Inbox inbox;

  // Written under the monitor.
  private volatile @Nullable FlowSubscription pump;
  private volatile boolean closedByApplication;
  private @Nullable Runnable readyCallback;

  SessionListener(Inbox inbox) {
    this.inbox = inbox;
  }

  @Override
  public List<Notification> poll(Duration timeout) {
    return poll(Integer.MAX_VALUE, timeout);
  }

  @Override
  public List<Notification> poll(int max, Duration timeout) {
    int signals = inbox.wakeUp.signals();
    List<Notification> batch = drain(max);
    if (!batch.isEmpty()) {
      return batch;
    }
    long timeoutNanos = NANOSECONDS.convert(timeout);
    long startNanos = System.nanoTime();
    for (long leftNanos = timeoutNanos; batch.isEmpty() && leftNanos > 0; ) {
      await(signals, leftNanos);
      signals = inbox.wakeUp.signals();
      batch = drain(max);
      if (timeoutNanos != Long.MAX_VALUE) {
        leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
      }
    }
    return batch;
  }

  private void await(int signals, long timeoutNanos) {
    try {
      inbox.wakeUp.await(signals, timeoutNanos);
    } catch (InterruptedException e) {
      inbox.scheduleSkim(); // A sender may have counted on this thread to read (H7).
      Thread.currentThread().interrupt();
      throw new BelfryException(
          SqlState.CANCELLED, "interrupted while waiting for a notification", e);
    }
  }

  @Override
  public List<Notification> drain(int max) {
    return drain(max, EntryScanner.BATCH_BYTES);
  }

  @Override
  public List<Notification> drain(int max, int maxBytes) {
    if (max < 1) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "cannot take at most %d notifications. Ask for 1 or more.".formatted(max));
    }
    if (pump != null) {
      inbox.scheduleSkim(); // As above, if this thread was waiting when the subscription began.
      throw inUse();
    }
    return inbox.take(max, Ints.constrainToRange(maxBytes, 1, EntryScanner.BATCH_BYTES));
  }

  @Override
  public void onReady(Runnable callback) {
    synchronized (this) {
      if (pump != null) {
        throw inUse();
      }
      readyCallback = new ReadyCallback(inbox.session, requireNonNull(callback, "callback"))::wake;
      inbox.wakeUp.setCallback(readyCallback);
    }
    if (inbox.ending() != null) {
      inbox.wakeUp.signalNow();
    } else {
      inbox.wakeUp.signalIfDue();
    }
  }

  @Override
  public Subscription subscribe(Executor executor, Consumer<? super Notification> callback) {
    return subscribe(executor, callback, false);
  }

  Subscription subscribe(
      Executor executor, Consumer<? super Notification> callback, boolean closesListener) {
    inbox.checkOpen();
    CallbackSubscription subscription = new CallbackSubscription(callback, closesListener);
    subscription.start(this, requireNonNull(executor, "executor"));
    return subscription;
  }

  @Override
  public Flow.Publisher<Notification> publisher(Executor executor) {
    requireNonNull(executor, "executor");
    return subscriber ->
        new FlowSubscription(this, executor, requireNonNull(subscriber, "subscriber")).start();
  }

  @Override
  public Set<String> channels() {
    NotificationSource source = inbox.session.source();
    return source == null
        ? ImmutableSet.copyOf(inbox.channels.committed())
        : ImmutableSortedSet.copyOf(
            Iterables.concat(inbox.channels.committed(), source.channels()));
  }

  @Override
  public int sessionId() {
    return inbox.session.id;
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closedByApplication) {
        return;
      }
      closedByApplication = true;
    }
    inbox.session.close();
    inbox.session.owner.close();
  }

  boolean isClosedByApplication() {
    return closedByApplication;
  }

  /** Makes a pump the receiver, unless another is. */
  synchronized boolean attach(FlowSubscription candidate) {
    if (pump != null && pump != candidate) {
      return false;
    }
    pump = candidate;
    inbox.wakeUp.setCallback(candidate::wake);
    return true;
  }

  synchronized void detach(FlowSubscription ended) {
    if (pump == ended) {
      pump = null;
      inbox.wakeUp.setCallback(readyCallback);
    }
  }

  BelfryException inUse() {
    return new BelfryException(
        SqlState.IN_USE,
        "the listener of session %d has a subscription. Close that first.".formatted(sessionId()));
  }
}
