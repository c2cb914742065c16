package dev.belfry.engine.monitor;

import dev.belfry.api.Report;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Counts durations in buckets that double from a microsecond. Thread-safe. Reading the clock would
 * be a large part of a fast commit, so under load it times a random share and weights each sample.
 */
public final class LatencyHistogram {
  /** The last bound is 2^24 microseconds, about 17 s. */
  private static final int BOUNDS = 25;

  private static final int MAX_WEIGHT_SHIFT = 6;
  private static final int SHIFT_BITS = 3;
  private static final long SKIPPED = -1;

  /** Samples closer than this are thinned out, and those ten times as far apart are not. */
  private static final long DENSE_NANOS = 100_000;

  private final LongAdder[] buckets =
      Stream.generate(LongAdder::new).limit(BOUNDS + 1).toArray(LongAdder[]::new);
  private final LongAdder totalNanos = new LongAdder();
  private final LongSupplier nanoClock;
  private final long origin;

  private volatile int weightShift;
  private volatile long lastSampleNanos;

  public LatencyHistogram() {
    this(System::nanoTime);
  }

  LatencyHistogram(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.origin = nanoClock.getAsLong();
  }

  /** A token for {@code end}: the time and the sample's weight, or that it is not a sample. */
  public long begin() {
    int shift = weightShift;
    if (shift > 0 && (ThreadLocalRandom.current().nextInt() & ((1 << shift) - 1)) != 0) {
      return SKIPPED;
    }
    return now() << SHIFT_BITS | shift;
  }

  public void end(long token) {
    if (token == SKIPPED) {
      return;
    }
    int shift = (int) token & ((1 << SHIFT_BITS) - 1);
    long now = now();
    long nanos = now - (token >>> SHIFT_BITS);
    long micros = Math.max(1, (nanos + 999) / 1000);
    buckets[Math.min(BOUNDS, Long.SIZE - Long.numberOfLeadingZeros(micros - 1))].add(1 << shift);
    totalNanos.add(nanos << shift);

    long gap = now - lastSampleNanos;
    lastSampleNanos = now;
    if (gap < DENSE_NANOS && shift < MAX_WEIGHT_SHIFT) {
      weightShift = shift + 1;
    } else if (gap > 10 * DENSE_NANOS && shift > 0) {
      weightShift = gap >> shift > 10 * DENSE_NANOS ? 0 : shift - 1;
    }
  }

  /** Ends the timing when the outcome, which it returns, succeeds. */
  public CompletableFuture<Void> end(long token, CompletableFuture<Void> outcome) {
    if (token != SKIPPED) {
      var unused = outcome.thenRun(() -> end(token));
    }
    return outcome;
  }

  /** Adds rows of the kind, a bound in seconds or null for none, and the count up to that bound. */
  public void addBuckets(String kind, Report.Builder report) {
    long count = 0;
    for (int i = 0; i < BOUNDS; i++) {
      count += buckets[i].sum();
      report.row(kind, (1L << i) / 1e6, count, null);
    }
    report.row(kind, null, count + buckets[BOUNDS].sum(), totalNanos.sum() / 1e9);
  }

  private long now() {
    return nanoClock.getAsLong() - origin;
  }
}
