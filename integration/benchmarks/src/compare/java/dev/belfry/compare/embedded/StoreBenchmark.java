package dev.belfry.compare.embedded;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Reads of cached rows. */
@State(Scope.Benchmark)
public class StoreBenchmark {
  static final int KEYS = 1000;

  /** So many that the processor's caches have lost a list's rows before it comes round again. */
  private static final int LISTS = 2048;

  private final long[][] shuffled = new long[LISTS][];
  private final long[][] sorted = new long[LISTS][];
  private Store store;
  private long sum;
  private int next;

  @Setup
  public void prepare() throws Exception {
    store = Stores.OF_TURN.loaded();
    sum = Rows.sum(Turn.ROWS);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < LISTS; i++) {
      shuffled[i] = Rows.randomKeys(random, KEYS);
      sorted[i] = shuffled[i].clone();
      Arrays.sort(sorted[i]);
    }
  }

  @Benchmark
  public void get() throws Exception {
    long[] keys = shuffled[next++ % LISTS];
    Turn.expect("the digest of the gets", Rows.digest(keys), store.get(keys));
  }

  @Benchmark
  public void sortedList() throws Exception {
    long[] keys = sorted[next++ % LISTS];
    Turn.expect("the digest of the list", Rows.digest(keys), store.getSorted(keys));
  }

  @Benchmark
  public void scan() throws Exception {
    Turn.expect("the sum", sum, store.scan());
  }

  @Benchmark
  public void scanOnTwoThreads() {
    Turn.expect("the sum", sum, ((BelfryStore) store).sum(BelfryStore.LOADED, 2));
  }

  @Benchmark
  public void scanByCursor() {
    Turn.expect("the sum", sum, ((BelfryStore) store).scanByCursor());
  }
}
