package dev.belfry.testkit;

import static dev.belfry.spi.queue.ByteQueue.PAGE_BYTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/**
 * What every queue plugin must do. Extend it, and name the plugin. An instance serves one test at a
 * time, and a breach is an {@link AssertionError}.
 */
public abstract class QueueContract {
  /** Beyond 32 bits, and on no boundary larger than a page. */
  private static final long START = (1L << 40) + 3 * PAGE_BYTES;

  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final AtomicLong head = new AtomicLong(START);

  /** For subclasses. */
  protected QueueContract() {}

  /** The plugin under test. */
  protected abstract QueuePlugin plugin();

  /** Settings that give it a capacity of about 1 MiB, and a much smaller cache if it has one. */
  protected abstract Settings settings();

  /** N12. */
  @Test
  void holdsExactlyItsCapacityWithoutFlushing() {
    try (ByteQueue queue = create()) {
      assertThat(queue.capacity() % PAGE_BYTES).isZero();
      while (head.get() < START + queue.capacity()) {
        append(queue, (int) Math.min(5000, START + queue.capacity() - head.get()));
      }
      verify(queue, START, head.get());
      assertThat(disk.flushes()).isZero();
    }
    assertThat(disk.openFiles()).isZero();
  }

  /** N22. */
  @Test
  void keepsAllFromTheTailOnThroughManyLaps() {
    Random random = new Random(7);
    try (ByteQueue queue = create()) {
      long tail = START;
      while (head.get() < START + 8 * queue.capacity()) {
        int length = 1 + random.nextInt(random.nextInt(10) == 0 ? 200_000 : 3000);
        while (head.get() + length > ByteQueue.pageStart(tail) + queue.capacity()) {
          verify(queue, tail, head.get());
          tail += random.nextLong(head.get() - tail + 1);
          trim(queue, tail);
        }
        append(queue, length);
      }
      verify(queue, tail, head.get());
      trim(queue, head.get());
      assertThat(disk.usedBytes()).isZero();
    }
  }

  /** N10 and H12. */
  @Test
  void diskFaultRefusesAllocationButNeverAnAppendAndLosesNothing() {
    try (ByteQueue queue = create()) {
      queue.allocate(START + queue.capacity() / 4);
      disk.failWrites(path -> true);
      appendAllocated(queue, (int) (queue.capacity() / 4));
      try {
        append(queue, (int) (queue.capacity() / 4));
      } catch (BelfryException e) {
        assertThat(e.code()).isEqualTo("58030");
      }
      verify(queue, START, head.get());
      disk.heal();
      append(queue, (int) (queue.capacity() / 4));
      verify(queue, START, head.get());
    }
  }

  /** H3. */
  @Test
  void readerIsUnharmedByAppendsAndSpills() throws Exception {
    try (ByteQueue queue = create()) {
      long end = START + queue.capacity() / 1000 * 1000;
      CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
        for (long seen = START; seen < end; ) {
          seen = head.get();
          verify(queue, Math.max(START, seen - 100_000), seen);
        }
      });
      while (head.get() < end) {
        append(queue, 1000);
      }
      reader.get(30, SECONDS);
    }
  }

  private ByteQueue create() {
    return plugin().create(disk.root(), settings(), START);
  }

  private void append(ByteQueue queue, int length) {
    queue.allocate(head.get() + length);
    appendAllocated(queue, length);
  }

  private void appendAllocated(ByteQueue queue, int length) {
    byte[] source = expected(head.get(), length);
    queue.append(source, length);
    Arrays.fill(source, (byte) 0); // as the engine reuses its array
    head.addAndGet(length);
  }

  private static void trim(ByteQueue queue, long tail) {
    if (queue.trim(tail)) {
      queue.reclaim();
    }
  }

  private static void verify(ByteQueue queue, long from, long to) {
    byte[] found = new byte[(int) (to - from)];
    queue.read(from, found, found.length);
    assertThat(Arrays.mismatch(found, expected(from, found.length)))
        .as("the first wrong byte after offset %d", from)
        .isEqualTo(-1);
  }

  private static byte[] expected(long offset, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (((offset + i) * 0x9E3779B97F4A7C15L) >>> 56);
    }
    return bytes;
  }
}
