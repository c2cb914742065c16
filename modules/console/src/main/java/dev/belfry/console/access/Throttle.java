package dev.belfry.console.access;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Map;

/** Allows each key a burst of attempts, and then one per interval. Thread-safe. */
final class Throttle {
  private static final int MAX_KEYS = 10_000;

  private final int burst;
  private final long intervalNanos;
  private final Ticker ticker;

  /** When each key will have its whole burst again. */
  private final Map<String, Long> restoredAt =
      CacheBuilder.newBuilder().maximumSize(MAX_KEYS).<String, Long>build().asMap();

  Throttle(int burst, Duration interval, Ticker ticker) {
    this.burst = burst;
    this.intervalNanos = interval.toNanos();
    this.ticker = ticker;
  }

  synchronized boolean take(String key) {
    long now = ticker.read();
    long debtNanos = Math.max(0, restoredAt.getOrDefault(key, now) - now) + intervalNanos;
    if (debtNanos > burst * intervalNanos) {
      return false;
    }
    restoredAt.put(key, now + debtNanos);
    return true;
  }

  synchronized void giveBack(String key) {
    restoredAt.computeIfPresent(key, (same, nanos) -> nanos - intervalNanos);
  }
}
