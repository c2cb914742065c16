package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.spi.io.Directory;
import dev.belfry.testkit.support.TestSize;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The directory's size under churn. {@code -Dbelfry.space.updates} makes a longer run. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ChurnTest {
  private static final int ROWS = TestSize.of(40_000, 100_000);
  private static final int UPDATES = Integer.getInteger("belfry.space.updates", ROWS);
  private static final int UPDATES_PER_COMMIT = 2000;

  @TempDir
  Path folder;

  private Belfry belfry;
  private Database db;
  private long loadedBytes;

  private void load(String cacheSize) throws IOException {
    belfry = Fixtures.open(Directory.of(folder), "cache_size=" + cacheSize, "max_log_size=2MB");
    db = belfry.database("belfry");
    db.createIfAbsent(ACCOUNTS);
    db.write(tx -> Fixtures.load(tx, LongStream.range(0, ROWS)));
    loadedBytes = bytesBesidesTheLog();
  }

  @AfterEach
  void close() {
    belfry.close();
  }

  @Test
  void updatesReuseSpaceAndCompactionReturnsIt() throws IOException {
    load("64MB");
    update();
    assertThat(growth("after the updates")).isLessThanOrEqualTo(3);
    deleteNineTenthsAndCompact();
    assertThat(growth("after compaction")).isLessThan(0.25);
  }

  @Test
  void oldCursorReturnsItsSnapshotAndGrowsTheFileNotTheHeap() throws IOException {
    load("256kB");
    try (ReadTransaction old = db.beginRead()) {
      Cursor cursor = old.scan(Scan.of(ACCOUNTS));
      assertThat(cursor.next()).isTrue();
      long heapBefore = liveHeap();
      update();
      assertThat(growth("after the updates, under a cursor")).isGreaterThan(1.9);
      deleteNineTenthsAndCompact();
      long heapGrowth = liveHeap() - heapBefore;
      System.out.printf("the heap grew by %d bytes under the cursor%n", heapGrowth);
      assertThat(heapGrowth).isLessThan(loadedBytes / 2);
      long id = 0;
      do {
        assertThat(cursor.get(ID)).isEqualTo(id++);
        assertThat(cursor.get(CENTS)).isEqualTo(100);
      } while (cursor.next());
      assertThat(id).isEqualTo(ROWS);
    }
    belfry.management().compact();
    assertThat(growth("after the cursor closed")).isLessThan(0.25);
  }

  private void update() {
    SplittableRandom random = new SplittableRandom(1);
    for (int done = 0; done < UPDATES; done += UPDATES_PER_COMMIT) {
      db.write(tx -> random
          .longs(UPDATES_PER_COMMIT, 0, ROWS)
          .forEach(id -> tx.update(account(id), row -> Fixtures.plus(row, 1))));
    }
  }

  private void deleteNineTenthsAndCompact() {
    db.write(tx ->
        LongStream.range(0, ROWS).filter(id -> id % 10 != 0).forEach(id -> tx.delete(account(id))));
    belfry.management().compact();
  }

  private double growth(String when) throws IOException {
    double growth = (double) bytesBesidesTheLog() / loadedBytes;
    System.out.printf("%s: %.2f times the %d bytes loaded%n", when, growth, loadedBytes);
    return growth;
  }

  private long bytesBesidesTheLog() throws IOException {
    belfry.management().checkpoint(); // so that none is deleting files during the walk
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(path -> Files.isRegularFile(path) && !path.startsWith(folder.resolve("log")))
          .mapToLong(path -> path.toFile().length())
          .sum();
    }
  }

  /** The serial collector leaves some garbage in place, except at every fourth collection. */
  private static long liveHeap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      memory.gc();
      least = Math.min(least, memory.getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}
