package dev.belfry.compare.embedded;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import dev.belfry.api.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A full scan of ten times the rows, with a cache of a tenth of their size. The operating system
 * may still cache the file. The first turn loads it.
 */
@State(Scope.Benchmark)
public class UncachedBenchmark {
  static final int ROWS = 10 * Turn.ROWS;

  private BelfryStore store;
  private long sum;

  @Setup
  public void open() throws IOException {
    Path directory = Turn.directory("uncached");
    long cacheBytes = loadAndMeasure(directory) / 10;
    Settings settings = Settings.defaults().with("belfry.cache_size", "" + cacheBytes);
    store = new BelfryStore(Belfry.open(directory, settings));
    sum = Rows.sum(ROWS);
  }

  private static long loadAndMeasure(Path directory) {
    try (BelfryStore store = new BelfryStore(directory)) {
      if (statistic(store, "entries") == 0) {
        store.load(ROWS);
      }
      return statistic(store, "bytes");
    }
  }

  private static long statistic(BelfryStore store, String name) {
    Report report = store.database.read(tx -> tx.statistics(BelfryStore.LOADED.primaryIndex()));
    return ((Number) requireNonNull(report.get(0, name))).longValue();
  }

  @Benchmark
  public void scan() {
    Turn.expect("the sum", sum, store.scan());
  }

  @TearDown
  public void close() {
    store.close();
  }
}
