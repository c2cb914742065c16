package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.plus;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Loader;
import dev.belfry.api.LockWait;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.testkit.support.TestSize;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Updates every row of a table in one transaction, in a process with a small heap, and kills that
 * process at random moments. {@code -Dbelfry.large.rows=10000000 -Dbelfry.large.kills=20} is the
 * full size.
 */
class LargeUpdateTest {
  private static final int ROWS = TestSize.of("belfry.large.rows", 100_000, 1_000_000);
  private static final int KILLS = TestSize.of("belfry.large.kills", 1, 2);
  private static final String HEAP = ROWS < 1_000_000 ? "-Xmx48m" : "-Xmx256m";
  private static final Table OTHER = Fixtures.tableNamed("other");

  @TempDir
  Path folder;

  @Test
  @Timeout(value = 60, unit = TimeUnit.MINUTES)
  void updateOfAllRowsIsWholeOrAbsentWheneverItIsKilled() throws Exception {
    try (Belfry belfry = Belfry.open(folder)) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(ACCOUNTS);
      db.createIfAbsent(OTHER);
      db.write(tx -> {
        try (Loader loader = tx.load(ACCOUNTS)) {
          LongStream.range(0, ROWS).forEach(id -> loader.add(account(id, "x".repeat(44), 0)));
          loader.finish();
        }
      });
    }
    Map<String, Long> millis = runVictim("", 0);
    assertThat(millis).containsOnlyKeys("updating", "committing", "committed", "folded");
    long updates = 1;
    assertThat(updatesFound()).isEqualTo(updates);

    SplittableRandom random = new SplittableRandom(ROWS);
    List<String> phases = List.copyOf(millis.keySet());
    for (int kill = 0; kill < KILLS; kill++) {
      int phase = (kill + 2) % 3;
      long length = millis.get(phases.get(phase + 1)) - millis.get(phases.get(phase));
      Set<String> reached =
          runVictim(phases.get(phase), random.nextLong(length + 1)).keySet();
      long found = updatesFound();
      System.out.printf("killed after %s: %d more%n", reached, found - updates);
      assertThat(found - updates)
          .isBetween(
              reached.contains("committed") ? 1L : 0L, reached.contains("committing") ? 1L : 0L);
      updates = found;
    }
  }

  /** Returns when it reached each phase. It is killed a while into {@code fatalPhase}. */
  private Map<String, Long> runVictim(String fatalPhase, long delayMillis) throws Exception {
    Process victim = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            HEAP,
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            Victim.class.getName(),
            folder.toString(),
            Integer.toString(ROWS))
        .redirectErrorStream(true)
        .start();
    Map<String, Long> millis = new LinkedHashMap<>();
    try (BufferedReader output = victim.inputReader(UTF_8)) {
      for (String line; (line = output.readLine()) != null; ) {
        assertThat(line).matches("\\w+ \\d+ ms.*");
        String[] words = line.split(" ", -1);
        millis.put(words[0], Long.parseLong(words[1]));
        if (fatalPhase.isEmpty()) {
          System.out.println(ROWS + " rows: " + line);
        } else if (words[0].equals(fatalPhase) && !victim.waitFor(delayMillis, MILLISECONDS)) {
          victim.toHandle().destroyForcibly(); // unlike Process's own, this leaves the pipe open
        }
      }
    } finally {
      victim.destroyForcibly().waitFor();
    }
    return millis;
  }

  /** How often each row has been updated, which must be the same for all. */
  private long updatesFound() {
    try (Belfry belfry = Belfry.open(folder)) {
      List<Object> found = belfry
          .database("belfry")
          .read(tx -> tx.aggregate(
                  Scan.of(ACCOUNTS),
                  List.of(Aggregate.count(), Aggregate.min(CENTS), Aggregate.max(CENTS)))
              .values());
      assertThat(found).containsExactly((long) ROWS, found.get(1), found.get(1));
      return (Long) found.get(1);
    }
  }

  /** Adds one to every row while another thread commits to another table. */
  static final class Victim {
    private static final AtomicLong smallCommits = new AtomicLong();
    private static final AtomicLong slowestMillis = new AtomicLong();

    private Victim() {}

    public static void main(String[] args) throws InterruptedException {
      Belfry belfry = Belfry.open(Path.of(args[0]));
      Database db = belfry.database("belfry");
      long rows = Long.parseLong(args[1]);
      Thread bystander = new Thread(() -> commitForEver(db));
      bystander.setDaemon(true);
      bystander.start();
      long start = System.nanoTime();
      report("updating", start);
      db.write(tx -> {
        add(tx, 1, 0, rows / 2);
        Savepoint savepoint = tx.savepoint();
        add(tx, 1000, rows * 9 / 20, rows * 11 / 20);
        savepoint.rollback();
        add(tx, 1, rows / 2, rows);
        report("committing", start);
      });
      report("committed", start);
      while (!belfry.management().status().rows().contains(List.of("unfolded_deltas", 0L))) {
        Thread.sleep(20);
      }
      report("folded", start);
      Runtime.getRuntime().halt(0);
    }

    /** As SQL does it. */
    private static void add(WriteTransaction tx, long cents, long from, long to) {
      try (Cursor rows = tx.scan(Scan.of(ACCOUNTS).where(ID.atLeast(from)).where(ID.below(to)))) {
        while (rows.next()) {
          tx.update(tx.lock(rows.row(), LockWait.WAIT).orElseThrow(), row -> plus(row, cents));
        }
      }
    }

    private static void commitForEver(Database db) {
      while (true) {
        long start = System.nanoTime();
        db.write(tx -> tx.upsert(OTHER.row().set(ID, smallCommits.get() % 1000).build()));
        slowestMillis.accumulateAndGet((System.nanoTime() - start) / 1_000_000, Math::max);
        smallCommits.incrementAndGet();
        LockSupport.parkNanos(1_000_000);
      }
    }

    private static void report(String phase, long start) {
      System.out.print("%s %d ms; meanwhile %d small commits, the slowest %d ms\n"
          .formatted(
              phase,
              (System.nanoTime() - start) / 1_000_000,
              smallCommits.getAndSet(0),
              slowestMillis.getAndSet(0)));
    }
  }
}
