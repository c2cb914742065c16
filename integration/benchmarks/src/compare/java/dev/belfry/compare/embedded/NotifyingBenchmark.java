package dev.belfry.compare.embedded;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.belfry.api.Notification;
import dev.belfry.api.Subscription;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Commits that add a row, with or without a notification to one listener. */
@State(Scope.Benchmark)
public class NotifyingBenchmark {
  private static final String CHANNEL = "rows";
  private static final String END = "end";

  @Param("false")
  public boolean notifying;

  /** Added to each flush. */
  @Param("0")
  public int flushMillis;

  private final AtomicLong keys = new AtomicLong();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CompletableFuture<Long> heard = new CompletableFuture<>();
  private long heardSoFar;
  private BelfryStore store;
  private Subscription subscription;

  @Setup
  public void open() throws IOException {
    Path directory = Turn.emptyDirectory("notifying");
    store = flushMillis == 0
        ? new BelfryStore(directory)
        : new BelfryStore(SlowDisk.open(directory, flushMillis));
    subscription = store.database.subscribe(CHANNEL, thread, this::hear);
  }

  @Benchmark
  public void commit() {
    long key = keys.getAndIncrement();
    store.database.write(transaction -> {
      transaction.insert(BelfryStore.row(BelfryStore.COMMITTED, key));
      if (notifying) {
        transaction.publish(CHANNEL, Long.toString(key));
      }
    });
  }

  private void hear(Notification notification) {
    if (notification.payload().equals(END)) {
      heard.complete(heardSoFar);
    } else {
      heardSoFar += Rows.column(Long.parseLong(notification.payload()), 0);
    }
  }

  @TearDown
  public void checkAndClose() throws Exception {
    store.database.write(transaction -> transaction.publish(CHANNEL, END));
    long sum = Rows.sum(keys.get());
    Turn.expect("the sum of the committed rows", sum, store.scanCommitted());
    Turn.expect("the sum of the rows heard of", notifying ? sum : 0, heard.get(1, MINUTES));
    subscription.close();
    store.close();
    thread.shutdown();
  }
}
