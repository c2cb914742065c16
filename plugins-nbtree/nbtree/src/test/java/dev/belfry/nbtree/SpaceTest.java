package dev.belfry.nbtree;

import static dev.belfry.nbtree.Numbers.TREE;
import static dev.belfry.nbtree.Numbers.VALUE_BYTES;
import static dev.belfry.nbtree.Numbers.value;
import static dev.belfry.testkit.IndexContract.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How much memory and disk the trees take. */
class SpaceTest {
  private static final int ROWS = 100_000;
  private static final int UPDATES = Integer.getInteger("belfry.updates", 200_000);

  /** A full leaf: 40 bytes of value, 2 of suffix and 8 of slot for each entry. */
  private static final long FULL_LEAVES = ROWS / 162;

  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 7})
  void ascendingInsertsLeaveFullPages(int streams) {
    try (Numbers numbers = Numbers.create("64MB")) {
      numbers.commit(update -> {
        for (long i = 0; i < ROWS; i++) {
          update.put(TREE, key(((i % streams) << 40) + i / streams), new byte[VALUE_BYTES]);
        }
      });
      assertThat(numbers.shape("leaves")).isLessThan(FULL_LEAVES * 104 / 100);
    }
  }

  @Test
  void randomInsertsFillThreeQuartersAndDeletingAllLeavesOnePage() {
    try (Numbers numbers = Numbers.create("64MB")) {
      numbers.commit(update ->
          shuffled().forEach(i -> update.put(TREE, key(i), value(i, VALUE_BYTES))));
      numbers.read(tree -> Numbers.assertLoaded(tree, ROWS));
      assertThat(numbers.shape("leaves")).isLessThan(FULL_LEAVES * 4 / 3);
      numbers.commit(update -> shuffled().forEach(i -> update.delete(TREE, key(i))));
      assertThat(numbers.shape("pages")).isOne();
    }
  }

  @Test
  void separatorsAndPrefixesAreTruncated() {
    try (Numbers numbers = Numbers.create("64MB")) {
      numbers.commit(update -> shuffled().stream().limit(10_000).forEach(i -> {
        byte[] key = new byte[1100];
        System.arraycopy(key(i), 0, key, 1000, Long.BYTES);
        update.put(TREE, key, new byte[0]);
      }));
      assertThat(numbers.shape("bytes")).isLessThan(10_000 * 250);
      assertThat(numbers.shape("height")).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFileStaysUnderThriceItsSizeAndCompactsToUnderAQuarter(boolean deleteInOrder) {
    try (Numbers numbers = Numbers.create("64MB").load(ROWS)) {
      long loaded = numbers.disk.usedBytes();
      for (int round = 0; round < 10; round++) {
        updateAtRandom(numbers, UPDATES / 10);
        numbers.checkpoint();
        assertThat(numbers.disk.usedBytes()).isLessThan(3 * loaded);
      }
      List<Long> doomed = deleteInOrder ? LongStream.range(0, ROWS).boxed().toList() : shuffled();
      numbers.commit(update ->
          doomed.stream().filter(i -> i % 10 != 0).forEach(i -> update.delete(TREE, key(i))));
      numbers.compact();
      assertThat(numbers.disk.usedBytes()).isLessThan(loaded / 4);
      try (Numbers reopened = Numbers.open(numbers.disk.image())) {
        reopened.read(tree -> assertThat(tree.size()).isEqualTo(ROWS / 10));
        assertThat(reopened.shape("height")).isEqualTo(2);
      }
    }
  }

  @Test
  void anOldCursorGrowsTheFileByOneCopyAndTheHeapNotAtAll() {
    try (Numbers numbers = Numbers.create("256kB").load(ROWS)) {
      long loaded = numbers.disk.usedBytes();
      try (Snapshot old = numbers.store.snapshot();
          LeafCursor cursor = old.tree(TREE).cursor()) {
        cursor.seek(new byte[0], 0);
        for (int round = 0; round < 5; round++) {
          updateAtRandom(numbers, 3000);
          numbers.compact();
        }
        assertThat(numbers.disk.usedBytes()).isBetween(2 * loaded - 100_000, 5 * loaded / 2);
        numbers.commit(update -> update.drop(TREE));
        numbers.compact();
        Numbers.assertLoaded(cursor, ROWS);
        assertThat(numbers.statistic("cache_bytes")).isEqualTo(256 << 10);
      }
      numbers.compact();
      assertThat(numbers.disk.usedBytes()).isLessThanOrEqualTo(4 * Page.BYTES);
    }
  }

  @Test
  void oneUpdateOrValueMayBeManyTimesTheCache() {
    byte[] large = new byte[5 << 20];
    random.nextBytes(large);
    try (Numbers numbers = Numbers.create("128kB")) {
      numbers.commit(update -> {
        LongStream.range(0, ROWS).forEach(i -> update.put(TREE, key(i), value(i, VALUE_BYTES)));
        update.put(TREE, key(0), large);
      });
      numbers.read(tree -> assertThat(tree.get(key(0))).isEqualTo(large));
      numbers.put(0, VALUE_BYTES);
      numbers.read(tree -> Numbers.assertLoaded(tree, ROWS));
      assertThat(numbers.shape("pages")).isLessThan(FULL_LEAVES * 104 / 100);
      assertThat(numbers.statistic("cache_bytes")).isEqualTo(128 << 10);
    }
  }

  @Test
  void smallCommitsRecycleTheirFrames() {
    try (Numbers numbers = Numbers.create("64MB").load(ROWS)) {
      for (int i = 0; i < 5000; i++) {
        numbers.put(i % 100, VALUE_BYTES);
      }
      assertThat(numbers.statistic("cache_bytes")).isLessThanOrEqualTo(4 * Page.BYTES);
      assertThat(numbers.statistic("held_versions")).isOne();
    }
  }

  @Test
  void aCheckpointWritesOnlyWhatChanged() {
    try (Numbers loaded = Numbers.create("64MB").load(600_000);
        Numbers numbers = Numbers.open(loaded.disk.image())) {
      numbers.put(200_000, VALUE_BYTES);
      numbers.checkpoint();
      // The leaf, its chunk of the page table, and the catalog.
      assertThat(numbers.statistic("pages_written")).isEqualTo(3);
      numbers.compact();
      try (Numbers reopened = Numbers.open(numbers.disk.image())) {
        reopened.read(tree -> Numbers.assertLoaded(tree, 600_000));
        assertThat(reopened.shape("height")).isEqualTo(3);
      }
    }
  }

  @Test
  void aLongScanLeavesHotPagesInTheCache() {
    try (Numbers numbers = Numbers.create("1MB").load(ROWS)) {
      numbers.read(tree -> {
        tree.get(key(ROWS / 2));
        Numbers.assertLoaded(tree, ROWS);
        long misses = numbers.statistic("cache_misses");
        tree.get(key(ROWS / 2));
        assertThat(numbers.statistic("cache_misses")).isEqualTo(misses);
      });
    }
  }

  @Test
  void aOnePassCursorDoesNotFillTheCache() {
    try (Numbers numbers = Numbers.create("64MB").load(ROWS)) {
      numbers.read(tree -> {
        long entries = 0;
        try (LeafCursor leaf = tree.onePassCursor()) {
          leaf.seek(new byte[0], 0);
          for (; leaf.nextLeafId() != LeafCursor.NO_LEAF; leaf.moveTo(leaf.nextLeafId())) {
            entries += leaf.count();
          }
          assertThat(entries + leaf.count()).isEqualTo(ROWS);
        }
        assertThat(numbers.statistic("cache_bytes"))
            .isLessThan(tree.statistics().get("bytes") / 2);
      });
    }
  }

  /** Each value grows by a byte at first, which is the worst case for pages that are full. */
  private void updateAtRandom(Numbers numbers, int updates) {
    for (int i = 0; i < updates; i++) {
      numbers.put(random.nextInt(ROWS), VALUE_BYTES + 1);
    }
  }

  private List<Long> shuffled() {
    List<Long> all = new ArrayList<>(LongStream.range(0, ROWS).boxed().toList());
    Collections.shuffle(all, random);
    return all;
  }
}
