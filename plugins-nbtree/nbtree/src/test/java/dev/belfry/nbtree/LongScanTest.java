package dev.belfry.nbtree;

import static dev.belfry.nbtree.Numbers.TREE;
import static dev.belfry.nbtree.Numbers.VALUE_BYTES;
import static dev.belfry.nbtree.Numbers.value;
import static dev.belfry.testkit.IndexContract.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Scans that read ahead, in a small cache, while the file changes under them. */
class LongScanTest {
  private static final int ROWS = 30_000;
  private static final long FILLER = 2;

  /** By this leaf a scan of adjacent pages has fetched some that it has not reached. */
  private static final int READING_AHEAD = 50;

  @Test
  void pagesThatWereFetchedAheadAreNotReadAgain() {
    try (Numbers numbers = Numbers.create("128kB").load(ROWS);
        Snapshot snapshot = numbers.store.snapshot()) {
      scan(snapshot, leaf -> {
        if (leaf == READING_AHEAD) {
          numbers.disk.failReads(path -> true);
        } else if (leaf == READING_AHEAD + 1) {
          numbers.disk.heal();
        }
      });
    }
  }

  @Test
  void aScanKeepsItsSnapshotWhileItsPagesAreReplacedAndMoved() {
    try (Numbers numbers = Numbers.create("128kB")) {
      try (BuiltTree filler = numbers.build(ROWS / 2)) {
        numbers.commit(update -> update.attach(FILLER, filler));
      }
      numbers.load(ROWS).commit(update -> update.drop(FILLER));
      Random random = new Random(1);
      long fileBytes = numbers.statistic("file_bytes");
      try (Snapshot snapshot = numbers.store.snapshot()) {
        scan(snapshot, leaf -> {
          if (leaf >= READING_AHEAD && leaf % 20 == 10) {
            overwriteSome(numbers, random);
            numbers.compact();
          }
        });
        assertThat(numbers.statistic("file_bytes")).isLessThan(fileBytes);
      }
    }
  }

  @Test
  void scansAreUnharmedByWritesCheckpointsAndCompactionBesideThem() {
    try (Numbers numbers = Numbers.create("128kB").load(ROWS);
        Snapshot snapshot = numbers.store.snapshot()) {
      CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
        Random random = new Random(2);
        for (int round = 0; round < 20; round++) {
          overwriteSome(numbers, random);
          numbers.checkpoint();
          overwriteSome(numbers, random);
          numbers.compact();
        }
      });
      do {
        scan(snapshot, leaf -> {});
      } while (!writer.isDone());
      writer.join();
      assertThat(numbers.shape("leaves")).isPositive();
    }
  }

  private static void overwriteSome(Numbers numbers, Random random) {
    numbers.commit(update ->
        random.ints(3, 0, ROWS).forEach(number -> update.put(TREE, key(number), new byte[1])));
  }

  /** Checks every value that was loaded, and reports each leaf's ordinal before leaving it. */
  private static void scan(Snapshot snapshot, IntConsumer afterLeaf) {
    long number = 0;
    try (LeafCursor cursor = snapshot.tree(TREE).cursor()) {
      cursor.seek(new byte[0], 0);
      for (int leaf = 0; ; leaf++) {
        for (int entry = 0; entry < cursor.count(); entry++) {
          if (!Arrays.equals(cursor.value(entry), value(number++, VALUE_BYTES))) {
            throw new AssertionError("wrong value before entry " + number);
          }
        }
        afterLeaf.accept(leaf);
        if (cursor.nextLeafId() == LeafCursor.NO_LEAF) {
          break;
        }
        cursor.moveTo(cursor.nextLeafId());
      }
    }
    assertThat(number).isEqualTo(ROWS);
  }
}
