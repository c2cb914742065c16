package dev.belfry.engine.notify;

import static java.util.Objects.requireNonNull;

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
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile Flow.@Nullable Subscription pump;
  private volatile @Nullable Throwable failure;

  CallbackSubscription(Consumer<? super Notification> callback) {
    this.callback = requireNonNull(callback, "callback");
  }

  /** Begins the calls, or throws if the listener has a subscription already. */
  void start(SessionListener listener, Executor executor) {
    Pump made = new Pump(listener, executor, this);
    if (!listener.attach(made)) {
      throw listener.inUse();
    }
    made.start();
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    pump = subscription;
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
    failure = error;
    ended.completeExceptionally(error);
  }

  @Override
  public void onComplete() {
    ended.complete(null);
  }

  @Override
  public CompletionStage<Void> ended() {
    return ended.minimalCompletionStage();
  }

  @Override
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public void close() {
    requireNonNull(pump).cancel();
    onComplete();
  }
}
