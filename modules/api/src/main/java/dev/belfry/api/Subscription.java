package dev.belfry.api;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/** A callback that is receiving a {@link Listener}'s notifications. Any thread may call it. */
@ProviderType
public interface Subscription extends AutoCloseable {
  /**
   * Completes when the subscription ends: normally if it or its listener was closed, and otherwise
   * with the {@link #failure}.
   */
  CompletionStage<Void> ended();

  /**
   * The error that ended it, if one has: what the callback threw, the executor's refusal, or a
   * {@link BelfryException} if the listener was dropped or its session or engine closed.
   */
  Optional<Throwable> failure();

  /** Stops the calls, without waiting for one that is under way. Does nothing the second time. */
  @Override
  void close();
}
