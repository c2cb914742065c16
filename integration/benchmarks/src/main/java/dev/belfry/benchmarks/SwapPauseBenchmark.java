package dev.belfry.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Belfry;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Loader;
import dev.belfry.api.Management;
import dev.belfry.api.Settings;
import dev.belfry.api.Table;
import dev.belfry.benchmarks.SwapLoad.Slowest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.zip.GZIPInputStream;

/**
 * Measures how long chosen swaps hold up the commits of a {@link SwapLoad}. A swap's pause is the
 * whole time of the slowest commit that overlaps it. After each swap comes an equally long stretch
 * without one, which shows what the machine adds by itself. The arguments are an empty directory
 * and, to measure the index slot instead of the queue and the registry, the flights file. With
 * {@code -DbacklogOnly=true} it skips the swaps without a backlog.
 */
public final class SwapPauseBenchmark {
  private static final int SWAPS = Integer.getInteger("swaps", 200);
  private static final int INDEX_SWAPS = Integer.getInteger("indexSwaps", 4);
  private static final boolean BACKLOG_ONLY = Boolean.getBoolean("backlogOnly");
  private static final int BACKLOG_MIB = 100;

  private final Management management;
  private final SwapLoad load;

  private SwapPauseBenchmark(Management management, SwapLoad load) {
    this.management = management;
    this.load = load;
  }

  public static void main(String[] args) throws IOException {
    if (args.length < 1 || args.length > 2) {
      throw new IllegalArgumentException("usage: SwapPauseBenchmark EMPTY_DIRECTORY [FLIGHTS]");
    }
    Settings settings = Settings.defaults().with("belfry.memory_queue_size", "256MB");
    try (Belfry belfry = Belfry.open(Path.of(args[0]), settings)) {
      Database database = belfry.database("belfry");
      if (args.length == 2) {
        loadFlights(database, Path.of(args[1]));
      }
      try (SwapLoad load = new SwapLoad(database, false)) {
        SwapPauseBenchmark benchmark = new SwapPauseBenchmark(belfry.management(), load);
        if (args.length == 2) {
          benchmark.measure("warm-up", "scan", SWAPS / 2, "handoff", "partition");
          benchmark.measure("flights", "index", INDEX_SWAPS, "memory", "nbtree");
        } else {
          benchmark.measureNotify("warm-up", SWAPS / 2);
          if (!BACKLOG_ONLY) {
            benchmark.measureNotify("no backlog", SWAPS);
          }
          benchmark.measureWithBacklog(database);
        }
        System.out.println(load.finish());
      }
    }
  }

  private void measureWithBacklog(Database database) {
    try (Listener paused = database.listen("backlog")) {
      byte[] payload = new byte[1 << 20];
      for (int i = 0; i < BACKLOG_MIB; i++) {
        database.write(tx -> tx.publish("backlog", payload));
      }
      measureNotify(BACKLOG_MIB + " MiB", SWAPS / 2);
      for (int heard = 0, more; heard < BACKLOG_MIB; heard += more) {
        more = paused.poll(Duration.ofSeconds(10)).size();
        if (more == 0) {
          throw new IllegalStateException("the backlog was lost");
        }
      }
    }
  }

  private void measureNotify(String title, int swaps) {
    measure(title, "queue", swaps, "memory", "paged");
    measure(title, "registry", swaps, "direct", "database", "channel");
  }

  private void measure(String title, String slot, int swaps, String... plugins) {
    List<Slowest> swapping = new ArrayList<>();
    List<Slowest> steady = new ArrayList<>();
    long totalNanos = 0;
    for (int i = 0; i < swaps; i++) {
      load.awaitProgress();
      load.takeSlowest();
      long startNanos = System.nanoTime();
      management.usePlugin(slot, plugins[i % plugins.length]);
      long swapNanos = System.nanoTime() - startNanos;
      totalNanos += swapNanos;
      load.awaitProgress();
      swapping.add(load.takeSlowest());
      LockSupport.parkNanos(swapNanos);
      load.awaitProgress();
      steady.add(load.takeSlowest());
    }
    management.usePlugin(slot, plugins[plugins.length - 1]);
    System.out.printf(
        "%s, %d %s swaps of %.1f ms each; slowest commit in ms, median / p99:%n"
            + "  notify only  %s, without a swap %s%n  with rows    %s, without a swap %s%n",
        title,
        swaps,
        slot,
        totalNanos / 1e6 / swaps,
        spread(swapping, Slowest::notifyNanos),
        spread(steady, Slowest::notifyNanos),
        spread(swapping, Slowest::writeNanos),
        spread(steady, Slowest::writeNanos));
  }

  private static String spread(List<Slowest> all, ToLongFunction<Slowest> kind) {
    long[] nanos = all.stream().mapToLong(kind).sorted().toArray();
    int p99 = (int) Math.ceil(nanos.length * 0.99) - 1;
    return "%.1f / %.1f".formatted(nanos[nanos.length / 2] / 1e6, nanos[p99] / 1e6);
  }

  private static void loadFlights(Database database, Path file) throws IOException {
    Column<Long> id = Column.int8("id");
    Table flights = Table.builder("flights")
        .columns(id, Column.timestamp("departed"), Column.int4("delay"), Column.int4("distance"))
        .columns(Column.text("origin"), Column.text("destination"))
        .primaryKey(id)
        .build();
    database.createIfAbsent(flights);
    try (BufferedReader lines = new BufferedReader(
        new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))) {
      database.write(tx -> {
        try (Loader loader = tx.load(flights)) {
          lines
              .lines()
              .skip(1)
              .map(line -> line.split(",", -1))
              .forEach(fields -> loader.add(flights
                  .row()
                  .set(id, Long.valueOf(fields[0]))
                  .set(1, LocalDateTime.parse(fields[1].replace(' ', 'T')))
                  .set(2, Integer.valueOf(fields[2]))
                  .set(3, Integer.valueOf(fields[3]))
                  .set(4, fields[4])
                  .set(5, fields[5])
                  .build()));
          System.out.printf("loaded %,d flights%n", loader.finish());
        }
      });
    }
  }
}
