package dev.belfry.benchmarks;

import dev.belfry.api.Belfry;
import dev.belfry.sql.api.Sql;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Times {@code CREATE TABLE} beside 200 and beside 20,000 tables. The argument is a directory; run
 * it a second time on the same one to time the opening in a new JVM.
 */
public final class CatalogBenchmark {
  private static final int TABLES = 20_000;
  private static final int SAMPLE = 200;

  private CatalogBenchmark() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      throw new IllegalArgumentException("usage: CatalogBenchmark DIRECTORY");
    }
    Path directory = Path.of(args[0]);
    long startNanos = System.nanoTime();
    try (Belfry large = Belfry.open(directory.resolve("large"))) {
      long openNanos = System.nanoTime() - startNanos;
      int tables = large.database("belfry").read(tx -> tx.tables().size());
      if (tables > 0) {
        System.out.printf("opened %,d tables in %.2f s%n", tables, openNanos / 1e9);
        return;
      }
      try (Belfry small = Belfry.open(directory.resolve("small"))) {
        compare(Sql.open(small, "belfry"), Sql.open(large, "belfry"));
      }
    }
  }

  /** The two take turns, so that both are timed in the same compiled code and on the same disk. */
  private static void compare(Sql small, Sql large) {
    for (int table = 0; table < TABLES - SAMPLE; table++) {
      create(large, table);
    }
    for (int table = 0; table < SAMPLE / 2; table++) {
      create(small, table);
    }
    long[] early = new long[SAMPLE];
    long[] late = new long[SAMPLE];
    for (int i = 0; i < SAMPLE; i++) {
      early[i] = create(small, SAMPLE / 2 + i);
      late[i] = create(large, TABLES - SAMPLE + i);
    }
    System.out.printf(
        "around the 200th table: %.0f us; the 20,000th: %.0f us; %.2f times%n",
        median(early) / 1e3, median(late) / 1e3, median(late) / median(early));
  }

  private static long create(Sql sql, int number) {
    long startNanos = System.nanoTime();
    sql.query("CREATE TABLE t%d (id serial PRIMARY KEY, code text UNIQUE, at timestamptz)"
        .formatted(number));
    return System.nanoTime() - startNanos;
  }

  private static double median(long[] nanos) {
    Arrays.sort(nanos);
    return nanos[nanos.length / 2];
  }
}
