package dev.belfry.nbtree;

import static dev.belfry.nbtree.Numbers.VALUE_BYTES;
import static dev.belfry.nbtree.Numbers.value;
import static dev.belfry.testkit.IndexContract.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.spi.index.LeafCursor;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Guesses refer to frames, and must not keep those that the cache has given up. */
class LeafGuessesTest {
  private static final int ROWS = 20_000;
  private static final int KEYS_APART = 200;

  private final List<WeakReference<byte[]>> frames = new ArrayList<>();

  @Test
  void getsBetweenRefusedCommitsOnAFullDiskStayWithinTheCache() {
    try (Numbers numbers = Numbers.create("128kB").load(ROWS)) {
      numbers.disk.fillUp();
      for (int number = 0; number < ROWS / 4; number += KEYS_APART) {
        numbers.put(number, VALUE_BYTES);
      }
      for (int number = ROWS / 2; number < ROWS; number += KEYS_APART) {
        getAndWatchFrame(numbers, number);
        assertThatThrownBy(numbers.store::ensureRoom).hasMessageContaining("cache is full");
      }
      assertThat(framesInHeap()).isZero();
    }
  }

  @Test
  void aClosedStoreKeepsNoFrames() {
    Numbers numbers = Numbers.create("4MB").load(ROWS);
    for (int number = 0; number < ROWS; number += KEYS_APART) {
      getAndWatchFrame(numbers, number);
    }
    numbers.close();
    try {
      assertThat(framesInHeap()).isZero();
    } finally {
      Reference.reachabilityFence(numbers);
    }
  }

  /** The cursor brings the leaf in, so that the get finds it without a pin and remembers it. */
  private void getAndWatchFrame(Numbers numbers, int number) {
    numbers.read(tree -> {
      try (LeafCursor leaf = tree.cursor()) {
        leaf.seek(key(number), Long.BYTES);
        assertThat(tree.get(key(number))).isEqualTo(value(number, VALUE_BYTES));
        frames.add(new WeakReference<>(leaf.bytes()));
      }
    });
  }

  private long framesInHeap() {
    System.gc();
    return frames.stream()
        .map(Reference::get)
        .filter(Objects::nonNull)
        .distinct()
        .count();
  }
}
