package dev.belfry.compare.embedded;

import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Durable commits of one new row each. */
@State(Scope.Benchmark)
public class CommitBenchmark {
  private final AtomicLong keys = Stores.OF_TURN.commits;
  private Store store;

  @Setup
  public void open() throws Exception {
    store = Stores.OF_TURN.loaded();
  }

  @Benchmark
  public void commit() throws Exception {
    store.commit(keys.getAndIncrement());
  }

  @TearDown
  public void check() throws Exception {
    Turn.expect("the sum of the committed rows", Rows.sum(keys.get()), store.scanCommitted());
  }
}
