package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.WriteTransaction;
import dev.belfry.testkit.SimulatedDisk;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An engine on a simulated disk, with an empty table of accounts. */
abstract class EngineTestBase {
  final ExecutorService threads = Executors.newCachedThreadPool();
  SimulatedDisk disk = new SimulatedDisk(1);
  Belfry belfry;
  Database db;

  @BeforeEach
  void openEngine() {
    start();
    db.createIfAbsent(ACCOUNTS, BY_CODE, BY_CENTS);
  }

  @AfterEach
  void closeEngine() {
    belfry.close();
    threads.shutdownNow();
    assertThat(disk.openFiles()).isZero();
  }

  void restart(String... settings) {
    belfry.close();
    start(settings);
  }

  void crashAndRestart() {
    SimulatedDisk left = disk.image();
    belfry.close();
    disk = left;
    start();
  }

  void insert(long... ids) {
    db.write(tx -> LongStream.of(ids).forEach(id -> tx.insert(Fixtures.account(id))));
  }

  List<Long> committedIds() {
    return db.read(Fixtures::ids);
  }

  WriteTransaction begin() {
    return db.beginWrite(Isolation.READ_COMMITTED);
  }

  /** Starts a call on another thread, and returns once it is waiting for a lock. */
  <T> Future<T> blocked(Callable<T> call) {
    long before = waitingSessions();
    Future<T> result = threads.submit(call);
    awaitOrFail("a wait for a lock", () -> result.isDone() || waitingSessions() > before);
    assertThat(result).isNotDone();
    return result;
  }

  static <T> T resultOf(Future<T> future) throws Exception {
    try {
      return future.get(30, SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  long statistic(String name) {
    return statistic(belfry, name);
  }

  static long statistic(Belfry belfry, String name) {
    return belfry.management().status().rows().stream()
        .filter(row -> row.get(0).equals(name))
        .mapToLong(row -> (Long) row.get(1))
        .findAny()
        .orElseThrow();
  }

  long waitingSessions() {
    return belfry.management().sessions().rows().stream()
        .filter(row -> row.contains("waiting"))
        .count();
  }

  private void start(String... settings) {
    belfry = Fixtures.open(disk.root(), settings);
    db = belfry.database("belfry");
  }
}
