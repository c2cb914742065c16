package dev.belfry.nbtree;

import static dev.belfry.nbtree.Numbers.TREE;
import static dev.belfry.testkit.IndexContract.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/**
 * Reads without a pin, while other readers recycle the frames. The race has no seam for a latch, so
 * there are more readers than cores, and each spends most of its time inside such reads.
 */
class RecyclingTest {
  private static final int KEYS = 4000;
  private static final int READERS = Math.max(8, 2 * Runtime.getRuntime().availableProcessors());
  private static final int ROUNDS = Integer.getInteger("belfry.rounds", 24_000) / READERS;
  private static final int GETS_PER_ROUND = 100;
  private static final int KEYS_PER_FIND = 8;

  private final byte[][] keys = new byte[KEYS][];

  /** Null where the key is absent. */
  private final byte[][] model = new byte[KEYS][];

  @Test
  void getAndFindAllAgreeWithAModelInATinyCache() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(READERS);
    try (Numbers numbers = Numbers.create("64kB")) {
      fill(numbers);
      long evictions = numbers.statistic("cache_evictions");
      List<Future<?>> readers = new ArrayList<>();
      for (int seed = 0; seed < READERS; seed++) {
        Random random = new Random(seed);
        readers.add(threads.submit(() -> numbers.read(tree -> read(tree, random))));
      }
      for (Future<?> reader : readers) {
        reader.get();
      }
      assertThat(numbers.statistic("cache_evictions")).isGreaterThan(evictions + ROUNDS);
    } finally {
      threads.shutdownNow();
    }
  }

  private void fill(Numbers numbers) {
    Random random = new Random(1);
    numbers.commit(update -> {
      for (int i = 0; i < KEYS; i++) {
        keys[i] = key(i);
        if (random.nextInt(4) > 0) {
          model[i] = new byte[i % 1000 == 0 ? Page.BYTES : 1 + random.nextInt(100)];
          random.nextBytes(model[i]);
          update.put(TREE, keys[i], model[i]);
        }
      }
    });
  }

  private void read(Tree tree, Random random) {
    for (int round = 0; round < ROUNDS; round++) {
      int first = random.nextInt(KEYS - GETS_PER_ROUND);
      for (int i = first; i < first + GETS_PER_ROUND; i++) {
        if (!Arrays.equals(tree.get(keys[i]), model[i])) {
          throw new AssertionError("get gave a wrong answer for key " + i);
        }
      }
      // Mostly in the leaves just read, which are searched before they are pinned.
      int[] sought = random.ints(KEYS_PER_FIND, first, first + GETS_PER_ROUND).toArray();
      sought[random.nextInt(KEYS_PER_FIND)] = random.nextInt(KEYS);
      findAll(tree, sought);
    }
  }

  private void findAll(Tree tree, int[] sought) {
    byte[][] wanted = Arrays.stream(sought).mapToObj(i -> keys[i]).toArray(byte[][]::new);
    List<byte[]> found = new ArrayList<>();
    try (LeafCursor leaf = tree.cursor()) {
      leaf.findAll(wanted, 0, wanted.length, entry -> found.add(leaf.value(entry)));
    }
    Object[] present = Arrays.stream(sought)
        .filter(i -> model[i] != null)
        .mapToObj(i -> model[i])
        .toArray();
    if (!Arrays.deepEquals(found.toArray(), present)) {
      throw new AssertionError("findAll gave a wrong answer for keys " + Arrays.toString(sought));
    }
  }
}
