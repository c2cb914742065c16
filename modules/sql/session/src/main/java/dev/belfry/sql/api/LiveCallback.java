package dev.belfry.sql.api;

import dev.belfry.api.Subscription;
import dev.belfry.sql.session.LiveFeed;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Feeds a live query's differences to a callback. It holds a thread only while there is one. */
final class LiveCallback implements Subscription {

  private final LiveFeed feed;
  private final Executor executor;
  private final Consumer<? super Difference> callback;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** Whoever raises it from 0 starts a task. */
  private final AtomicInteger wakeUps = new AtomicInteger();

  private volatile @Nullable Throwable failure;

  LiveCallback(LiveFeed feed, Executor executor, Consumer<? super Difference> callback) {
    this.feed = feed;
    this.executor = executor;
    this.callback = callback;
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
    feed.close();
  }

  void wake() {
    if (feed.isClosed() && failure == null) {
      ended.complete(null);
    } else if (wakeUps.getAndIncrement() == 0) {
      submit();
    }
  }

  private void submit() {
    try {
      executor.execute(this::deliver);
    } catch (RuntimeException | Error refusal) {
      end(refusal);
    }
  }

  private void deliver() {
    try {
      for (int seen = wakeUps.get(); seen != 0; seen = wakeUps.addAndGet(-seen)) {
        for (LiveFeed.Change next; (next = feed.poll(Duration.ZERO)) != null; ) {
          callback.accept(new Difference(feed.columns(), next));
        }
      }
    } catch (RuntimeException | Error e) {
      end(e);
    }
  }

  private void end(Throwable reason) {
    if (!feed.isClosed()) {
      failure = reason;
      feed.close();
      ended.completeExceptionally(reason);
    }
  }
}
