package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** What one receiver has had from each sender. It fails at a gap or a repeat. */
final class Tally {
  private final AtomicLongArray expected;
  private long order;

  /** For a channel on which the first {@code senders} publish. */
  Tally(int senders) {
    expected = new AtomicLongArray(senders);
  }

  static String payload(int sender, long number, String padding) {
    return sender + " " + number + " " + padding;
  }

  void count(String payload) {
    String[] parts = payload.split(" ", 3);
    int sender = Integer.parseInt(parts[0]);
    long number = Long.parseLong(parts[1]);
    order = order * 31 + sender;
    long due = expected.getAndIncrement(sender);
    verify(number == due, "sender %s's number %s came in place of %s", sender, number, due);
  }

  boolean hasAllOf(Senders senders) {
    return IntStream.range(0, expected.length())
        .allMatch(sender -> expected.get(sender) == senders.committed(sender));
  }

  /** For when both receivers have stopped. */
  boolean hasSameOrderAs(Tally other) {
    return order == other.order;
  }
}
