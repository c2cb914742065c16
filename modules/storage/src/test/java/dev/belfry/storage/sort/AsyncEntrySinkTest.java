package dev.belfry.storage.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AsyncEntrySinkTest {
  @Test
  void deliversEntriesOfAnySizeInOrderDespiteAnInterrupt() {
    SplittableRandom random = new SplittableRandom(1);
    List<String> sent = new ArrayList<>();
    List<String> received = new ArrayList<>();
    Thread.currentThread().interrupt();
    try (AsyncEntrySink asyncSink =
        new AsyncEntrySink((entry, offset, keyLength, valueLength) -> received.add(describe(
            keyLength, Arrays.copyOfRange(entry, offset, offset + keyLength + valueLength))))) {
      for (int i = 0; i < 20_000; i++) {
        byte[] entry = new byte[i % 7000 == 5 ? 1 << 20 : random.nextInt(8, 600)];
        random.nextBytes(entry);
        asyncSink.add(entry, 0, i % 9, entry.length - i % 9);
        sent.add(describe(i % 9, entry));
      }
      asyncSink.drain();
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(received).isEqualTo(sent);
  }

  @Test
  void failureOfTheSinkReachesTheCallerAndNothingFollowsIt() {
    RuntimeException failure = new IllegalStateException("the disk is full");
    AtomicInteger calls = new AtomicInteger();
    try (AsyncEntrySink asyncSink = new AsyncEntrySink((entry, offset, keyLength, valueLength) -> {
      if (calls.incrementAndGet() == 300) {
        throw failure;
      }
    })) {
      for (int i = 0; i < 1000; i++) {
        asyncSink.add(new byte[1000], 0, 8, 992);
      }
      assertThatThrownBy(asyncSink::drain).isSameAs(failure);
      assertThatThrownBy(asyncSink::drain).isSameAs(failure);
    }
    assertThat(calls).hasValue(300);
  }

  private static String describe(int keyLength, byte[] entry) {
    return keyLength + " " + entry.length + " " + Arrays.hashCode(entry);
  }
}
