package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** What a receiver knows of other nodes' plain senders, by which it finds gaps. For one thread. */
final class PlainGapDetector {
  /** Several heartbeats, and longer than it takes this node to find its own connection dead. */
  static final Duration SILENCE = Duration.ofSeconds(10);

  private static final int MAX_SENDERS = 10_000;

  private final long startNanos;

  /** By sender, how many notifications it had sent by its last batch. */
  private final Map<Long, Long> counts =
      CacheBuilder.newBuilder().maximumSize(MAX_SENDERS).<Long, Long>build().asMap();

  /** When each sender that owes a heartbeat was last heard. */
  private final Map<Long, Long> heardNanos = new HashMap<>();

  PlainGapDetector(long startNanos) {
    this.startNanos = startNanos;
  }

  /** Notes a batch, and says how many notifications before it did not arrive. */
  long heard(Batch batch, long nowNanos) {
    heardNanos.remove(batch.sender());
    if (!batch.isLast()) {
      heardNanos.put(batch.sender(), nowNanos);
    }
    Long known = counts.put(batch.sender(), batch.through());
    // What an older sender sent before this node came was never meant for it.
    boolean younger = batch.ageMillis() < NANOSECONDS.toMillis(nowNanos - startNanos);
    return batch.after() - (known != null ? known : younger ? 0 : batch.after());
  }

  /** Whether a sender has newly fallen silent. If it has died, no count will show what it lost. */
  boolean takeSilent(long nowNanos) {
    return heardNanos.values().removeIf(heard -> nowNanos - heard > SILENCE.toNanos());
  }

  /** This node was away, so that it heard nothing says nothing about the others. */
  void forgetSilences() {
    heardNanos.clear();
  }
}
