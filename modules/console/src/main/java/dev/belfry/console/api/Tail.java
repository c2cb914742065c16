package dev.belfry.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.console.access.Login;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A listener that keeps only its newest notifications, so that a slow browser never holds up the
 * queue. It reads in batches on a timer, which costs senders far fewer wake-ups. A replay holds up
 * nobody, so it reads only as far as its page allows. Thread-safe.
 */
final class Tail implements AutoCloseable {
  private static final int KEPT = 200;
  private static final int MAX_PAYLOAD_BYTES = 4096;
  private static final int BATCH = 4096;
  private static final long READ_EVERY_MILLIS = 50;

  private record Heard(
      long number,
      long millis,
      String channel,
      int sender,
      String payload,
      long position,
      @Nullable String origin) {}

  final Login owner;

  private final Listener listener;
  private final Future<?> reading;
  private final Deque<Heard> newest = new ArrayDeque<>();
  private long count;
  private long allowed;
  private volatile String error = "";

  Tail(Login owner, Session session, boolean replay, ScheduledExecutorService threads) {
    this.owner = owner;
    this.allowed = replay ? KEPT : Long.MAX_VALUE;
    this.listener = session.listener();
    this.reading = threads.scheduleWithFixedDelay(
        this::catchUp, READ_EVERY_MILLIS, READ_EVERY_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Those that are kept and were heard after the first {@code seen}. */
  synchronized Object after(long seen) {
    Report.Builder report =
        Report.builder("number", "millis", "channel", "sender", "payload", "position", "origin");
    newest.stream()
        .filter(heard -> heard.number() > seen)
        .forEach(heard -> report.row(
            heard.number(),
            heard.millis(),
            heard.channel(),
            heard.sender(),
            heard.payload(),
            heard.position(),
            heard.origin()));
    return Map.of("heard", report.build(), "count", count, "error", error);
  }

  /** Lets a replay go on until it has heard this many in all. */
  synchronized void allow(long total) {
    allowed = Math.max(allowed, total);
  }

  @Override
  public void close() {
    reading.cancel(false);
    listener.close();
  }

  private void catchUp() {
    try {
      // It gives way now and then, since other tails share the thread.
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
      while (error.isEmpty() && System.nanoTime() - deadline < 0) {
        int room = room();
        List<Notification> batch = room == 0 ? List.of() : listener.drain(room);
        if (batch.isEmpty()) {
          return;
        }
        keep(batch);
      }
    } catch (BelfryException e) {
      if (!e.isRetryable()) {
        error = e.getMessage();
      }
    }
  }

  private synchronized int room() {
    return (int) Math.min(BATCH, allowed - count);
  }

  private synchronized void keep(List<Notification> batch) {
    int skipped = Math.max(0, batch.size() - KEPT);
    long now = System.currentTimeMillis();
    count += skipped;
    for (Notification notification : batch.subList(skipped, batch.size())) {
      byte[] payload = notification.payloadBytes();
      String text = new String(payload, 0, Math.min(payload.length, MAX_PAYLOAD_BYTES), UTF_8);
      newest.add(new Heard(
          ++count,
          now,
          notification.channel(),
          notification.senderId(),
          payload.length > MAX_PAYLOAD_BYTES ? text + "…" : text,
          notification.position(),
          notification.origin().orElse(null)));
      if (newest.size() > KEPT) {
        newest.remove();
      }
    }
  }
}
