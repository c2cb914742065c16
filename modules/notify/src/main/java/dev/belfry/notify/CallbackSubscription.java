package dev.belfry.notify;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A callback, as a subscriber that asks for everything. */
final class CallbackSubscription implements Subscription, Flow.Subscriber<Notification> {
  private static final Logger LOG = LoggerFactory.getLogger(CallbackSubscription.class);

  private final Consumer<? super Notification> callback;
  private final boolean closesListener;
  private volatile @Nullable FlowSubscription pump;

  @GuardedBy("this")
  private boolean over;

  @GuardedBy("this")
  private @Nullable Throwable failure;

  /** Made when it is first asked for, to keep an idle subscription small. */
  @GuardedBy("this")
  private @Nullable CompletableFuture<Void> ended;

  CallbackSubscription(Consumer<? super Notification> callback, boolean closesListener) {
    this.callback = requireNonNull(callback, "callback");
    this.closesListener = closesListener;
  }

  /** Begins the calls, or throws if the listener has a subscription already. */
  void start(SessionListener listener, Executor executor) {
    FlowSubscription made = new FlowSubscription(listener, executor, this);
    if (!listener.attach(made)) {
      throw listener.inUse();
    }
    pump = made;
    made.start();
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(Notification notification) {
    callback.accept(notification);
  }

  @Override
  public void onError(Throwable error) {
    if (!(error instanceof BelfryException known && known.code().equals(SqlState.CLOSED))) {
      LOG.warn("a subscription ended with an error", error);
    }
    end(error);
  }

  @Override
  public void onComplete() {
    end(null);
  }

  @Override
  public synchronized CompletionStage<Void> ended() {
    if (ended == null) {
      ended = new CompletableFuture<>();
      if (over) {
        complete(ended, failure);
      }
    }
    return ended.minimalCompletionStage();
  }

  @Override
  public synchronized Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public void close() {
    requireNonNull(pump).cancel();
    end(null);
  }

  /** The first ending counts. What depends on it runs without the monitor. */
  private void end(@Nullable Throwable error) {
    CompletableFuture<Void> awaited;
    synchronized (this) {
      if (over) {
        return;
      }
      over = true;
      failure = error;
      awaited = ended;
    }
    try {
      if (closesListener) {
        requireNonNull(pump).listener.close();
      }
    } finally {
      if (awaited != null) {
        complete(awaited, error);
      }
    }
  }

  private static void complete(CompletableFuture<Void> future, @Nullable Throwable error) {
    if (error == null) {
      future.complete(null);
    } else {
      future.completeExceptionally(error);
    }
  }
}
