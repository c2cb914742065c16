package dev.belfry.api;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Receives one session's notifications, each once and in commit order. Any thread may call it, and
 * an idle listener holds no thread. Nothing arrives while its session is in a transaction. A
 * channel that is heard from a position keeps its own order, but none relative to other channels.
 *
 * <p>Receive in one way at a time: by {@link #poll} or {@link #drain}, by {@link #subscribe}, or
 * through {@link #publisher}. Mixing them fails with {@link SqlState#IN_USE}.
 *
 * <p>There is never a silent gap. A listener so far behind that it fills the queue is dropped: from
 * then on each way of receiving fails with {@link SqlState#LIMIT_EXCEEDED} and says how much was
 * missed. Once its session or the engine has closed, they fail with {@link SqlState#CLOSED}.
 */
@ProviderType
public interface Listener extends AutoCloseable {
  /**
   * Waits for notifications and returns those that are ready, up to about 1 MiB of them. The list
   * is empty if the time runs out. An interrupt ends the wait with {@link SqlState#CANCELLED},
   * keeps the thread's flag set and loses nothing.
   */
  List<Notification> poll(Duration timeout);

  /** As {@link #poll(Duration)}, but returns at most {@code max} notifications. */
  List<Notification> poll(int max, Duration timeout);

  /** Returns up to {@code max} notifications that are ready, without waiting for any. */
  List<Notification> drain(int max);

  /**
   * As {@link #drain(int)}, but also stops at about {@code maxBytes} of channels and payloads. If
   * any notification is ready it returns at least one, whatever its size.
   */
  List<Notification> drain(int max, int maxBytes);

  /**
   * Sets the callback of an event loop, in place of any earlier one. It runs when {@link #drain}
   * may have a notification or an error to report, and need not run again until {@code drain} has
   * returned an empty list. It runs on one of Belfry's threads and holds nobody else up; but see
   * {@link Session#declareCallbacksNonBlocking}.
   */
  void onReady(Runnable callback);

  /**
   * Passes each notification to {@code callback}, one at a time and in order, on {@code executor}.
   * A callback that blocks delays only this listener. One that throws ends the subscription.
   */
  Subscription subscribe(Executor executor, Consumer<? super Notification> callback);

  /**
   * A publisher for one subscriber at a time, which it signals on {@code executor}. What has not
   * been requested stays in the queue. It completes when {@link #close} is called, and signals an
   * error if the listener ends in any other way.
   */
  Flow.Publisher<Notification> publisher(Executor executor);

  /** The channels and patterns whose LISTEN has committed, sorted. */
  Set<String> channels();

  /** The id of its session, which {@link Notification#senderId} has for what that session sent. */
  int sessionId();

  /** Closes this listener and its session. Does nothing the second time. */
  @Override
  void close();
}
