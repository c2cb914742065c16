package dev.belfry.compare.embedded;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A sorted bulk load into an empty store, made durable. Later workloads read what it leaves. */
@State(Scope.Benchmark)
public class LoadBenchmark {
  private Store store;

  @Setup(Level.Iteration)
  public void open() throws Exception {
    store = Stores.OF_TURN.empty();
  }

  @Benchmark
  public void load() throws Exception {
    store.load(Turn.ROWS);
  }

  @TearDown(Level.Iteration)
  public void check() throws Exception {
    Stores.checkAndCache(store);
  }
}
