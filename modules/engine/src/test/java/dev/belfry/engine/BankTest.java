package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.plus;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.spi.io.Directory;
import dev.belfry.testkit.support.TestSize;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Concurrent transfers on real files, while something else is done to the engine. */
class BankTest {
  private static final int ACCOUNT_COUNT = 3000;
  private static final int HOT_ACCOUNTS = 12;
  private static final long TOTAL = 100L * ACCOUNT_COUNT;
  private static final Table TRANSFERS = Fixtures.tableNamed("transfers");

  @TempDir
  Path folder;

  private final AtomicLong nextTransfer = new AtomicLong();
  private final ConcurrentLinkedQueue<Long> acknowledged = new ConcurrentLinkedQueue<>();
  private final List<Future<?>> tasks = new ArrayList<>();
  private final AtomicInteger retries = new AtomicInteger();
  private volatile boolean stopping;
  private Belfry belfry;
  private Database db;

  @BeforeEach
  void openBank() throws IOException {
    belfry = Fixtures.open(
        Directory.of(folder.resolve("data")), "cache_size=256kB", "max_log_size=128kB");
    db = belfry.database("belfry");
    db.createIfAbsent(ACCOUNTS, BY_CENTS);
    db.createIfAbsent(TRANSFERS);
    db.write(tx -> Fixtures.load(tx, LongStream.range(0, ACCOUNT_COUNT)));
  }

  @AfterEach
  void closeBank() {
    stopping = true;
    belfry.close();
  }

  @Test
  void everySnapshotKeepsTheTotalAndAWokenListenerFindsTheRow_H8() throws Exception {
    Listener listener = db.listen("transfers");
    startTellers(4);
    repeat(() -> db.read(BankTest::audit));
    for (int heard = 0; heard < TestSize.of(1000, 5000); ) {
      List<Notification> batch = listener.poll(Duration.ofSeconds(30));
      long last = Long.parseLong(batch.get(batch.size() - 1).payload());
      assertThat(db.<Boolean>read(tx -> tx.get(TRANSFERS, last).isPresent())).isTrue();
      heard += batch.size();
    }
    stopAndVerify();
    assertThat(retries).as("conflicts that were met").hasPositiveValue();
  }

  @Test
  void backupUnderLoadOpensWithEveryEarlierCommit() throws Exception {
    startTellers(3);
    for (int round = 0; round < 3; round++) {
      awaitTransfers(300);
      List<Long> before = List.copyOf(acknowledged);
      Path copy = folder.resolve("backup " + round);
      belfry.management().backup(copy);
      belfry.management().compact();
      try (Belfry restored = Belfry.open(copy)) {
        assertThat(restored.database("belfry").read(BankTest::audit)).containsAll(before);
        assertThat(restored.database("belfry").read(Fixtures::faults)).isEmpty();
      }
      Fixtures.assertFails(SqlState.WRONG_STATE, () -> belfry.management().backup(copy));
    }
    stopAndVerify();
  }

  @Test
  void indexSwapsUnderLoadFailNobodyAndOldReadersFinish() throws Exception {
    startTellers(3);
    repeat(() -> db.read(BankTest::audit));
    try (ReadTransaction old = db.beginRead()) {
      List<Long> seen = audit(old);
      for (String plugin : List.of("memory", "nbtree", "memory", "nbtree", "memory")) {
        awaitTransfers(100);
        belfry.management().usePlugin("index", plugin);
      }
      assertThat(audit(old)).isEqualTo(seen);
    }
    stopAndVerify();
    assertThat(belfry.management().pluginInUse("index")).isEqualTo("memory");
    assertThat(Directory.of(folder.resolve("data")).list())
        .containsOnlyOnce("index-6")
        .doesNotContain("index-1");
  }

  @Test
  void interruptsHarmNoOtherSessionAndKeepTheFlag() throws Exception {
    startTellers(2);
    List<Victim> victims = new CopyOnWriteArrayList<>();
    SplittableRandom teller = new SplittableRandom(9);
    List<Runnable> jobs = List.of(
        () -> transfer(teller, Isolation.READ_COMMITTED),
        () -> db.read(BankTest::audit),
        belfry.management()::checkpoint);
    for (Runnable job : jobs) {
      Victim victim = new Victim(job);
      victim.thread = repeat(victim::runOnce);
      victims.add(victim);
    }
    SplittableRandom random = new SplittableRandom(4);
    while (victims.stream().anyMatch(victim -> victim.noticed < TestSize.of(60, 300))
        && tasks.stream().noneMatch(Future::isDone)) {
      victims.get(random.nextInt(victims.size())).interrupt();
      LockSupport.parkNanos(random.nextInt(300_000));
    }
    stopAndVerify();
  }

  /**
   * Runs a job again and again, and checks after each run that an interrupt sent is still there.
   */
  private static final class Victim {
    final Runnable job;
    Thread thread;
    boolean sent;
    volatile int noticed;

    Victim(Runnable job) {
      this.job = job;
    }

    synchronized void interrupt() {
      sent = true;
      thread.interrupt();
    }

    void runOnce() {
      try {
        job.run();
      } catch (BelfryException e) {
        assertThat(e.code()).as(e.toString()).isEqualTo(SqlState.CANCELLED);
      }
      synchronized (this) {
        assertThat(Thread.interrupted()).as("the interrupt flag").isEqualTo(sent);
        noticed += sent ? 1 : 0;
        sent = false;
      }
    }
  }

  private void startTellers(int count) {
    for (int teller = 0; teller < count; teller++) {
      SplittableRandom random = new SplittableRandom(teller);
      Isolation isolation = teller % 2 == 0 ? Isolation.READ_COMMITTED : Isolation.REPEATABLE_READ;
      repeat(() -> transfer(random, isolation));
    }
  }

  private Thread repeat(Runnable job) {
    FutureTask<?> task = new FutureTask<>(
        () -> {
          while (!stopping) {
            job.run();
          }
        },
        null);
    tasks.add(task);
    Thread thread = new Thread(task);
    thread.start();
    return thread;
  }

  private void transfer(SplittableRandom random, Isolation isolation) {
    long id = nextTransfer.incrementAndGet();
    long cents = random.nextInt(50);
    int range = random.nextBoolean() ? HOT_ACCOUNTS : ACCOUNT_COUNT;
    try (WriteTransaction tx = db.beginWrite(isolation)) {
      tx.update(account(random.nextInt(range)), row -> plus(row, -cents));
      tx.update(account(random.nextInt(range)), row -> plus(row, cents));
      tx.insert(TRANSFERS.row().set(ID, id).build());
      tx.publish("transfers", Long.toString(id));
      tx.commit();
      acknowledged.add(id);
    } catch (BelfryException e) {
      if (!e.isRetryable()) {
        throw e;
      }
      retries.incrementAndGet();
    }
  }

  /** Checks the total through both trees, and returns the transfers. */
  private static List<Long> audit(ReadTransaction tx) {
    for (Scan scan : List.of(Scan.of(ACCOUNTS), Scan.of(BY_CENTS).parallel(2))) {
      assertThat(tx.aggregate(scan, Aggregate.sum(CENTS)).longValue()).isEqualTo(TOTAL);
    }
    return Fixtures.ids(tx, Scan.of(TRANSFERS));
  }

  private void awaitTransfers(int more) {
    long wanted = nextTransfer.get() + more;
    awaitOrFail("more transfers", () -> nextTransfer.get() >= wanted);
  }

  private void stopAndVerify() throws Exception {
    stopping = true;
    for (Future<?> task : tasks) {
      EngineTestBase.resultOf(task);
    }
    belfry.close();
    belfry = Belfry.open(folder.resolve("data"));
    db = belfry.database("belfry");
    assertThat(db.read(BankTest::audit))
        .isEqualTo(acknowledged.stream().sorted().toList());
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }
}
