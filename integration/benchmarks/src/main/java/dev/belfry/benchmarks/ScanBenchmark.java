package dev.belfry.benchmarks;

import static dev.belfry.benchmarks.FlightTrees.DELAY;
import static dev.belfry.benchmarks.FlightTrees.DESTINATION;
import static dev.belfry.benchmarks.FlightTrees.ID;
import static dev.belfry.benchmarks.FlightTrees.ORIGIN;
import static dev.belfry.benchmarks.FlightTrees.ROUTE;
import static dev.belfry.benchmarks.FlightTrees.TABLE;

import com.google.common.io.MoreFiles;
import dev.belfry.api.Aggregate;
import dev.belfry.api.Cursor;
import dev.belfry.api.Reservation;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.nbtree.NbtreePlugin;
import dev.belfry.scan.ScanControl;
import dev.belfry.scan.ScanLease;
import dev.belfry.scan.Scanner;
import dev.belfry.scan.handoff.HandoffScanPlugin;
import dev.belfry.scan.partition.PartitionScanPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.scan.ScanPlugin;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.ToLongBiFunction;

/**
 * Times scans of the flights file on one worker, and on two under each coordinator, below the
 * transaction layer. The three take turns, and every answer is checked.
 */
public final class ScanBenchmark implements ScanControl {
  private static final int WARM_UP_ROUNDS = 4;
  private static final int ROUNDS = 9;
  private static final long ROUND_NANOS = 50_000_000;
  private static final int LIST_KEYS = 1000;
  private static final List<Aggregate<?>> COUNT_AND_DELAY =
      List.of(Aggregate.count(), Aggregate.sum(DELAY));

  private final FlightTrees flights;
  private final Scanner partition;
  private final Scanner handoff;
  private final Random random = new Random(1);

  private ScanBenchmark(FlightTrees flights, Scanner partition, Scanner handoff) {
    this.flights = flights;
    this.partition = partition;
    this.handoff = handoff;
  }

  /** Takes the path of {@code flights.csv.gz}. */
  public static void main(String[] args) throws IOException {
    if (args.length != 1) {
      throw new IllegalArgumentException("give the path of flights.csv.gz");
    }
    Path directory = Files.createTempDirectory("belfry-scans");
    try (Store store = new NbtreePlugin().create(Directory.of(directory), Settings.defaults());
        FlightTrees flights = new FlightTrees(Path.of(args[0]), store);
        Scanner partition = scanner(new PartitionScanPlugin());
        Scanner handoff = scanner(new HandoffScanPlugin())) {
      new ScanBenchmark(flights, partition, handoff).run();
    } finally {
      MoreFiles.deleteRecursively(directory);
    }
  }

  @Override
  public void check() {}

  @Override
  public Reservation reserve(String purpose) {
    return new HeapBudget(1L << 40).reserve(purpose);
  }

  @Override
  public int forcedWorkers() {
    return 0;
  }

  private static Scanner scanner(ScanPlugin plugin) {
    return new Scanner(Settings.defaults(), () -> new ScanLease(plugin, () -> {}));
  }

  private void run() {
    List<String> origins = flights.origins();
    List<String> busiest = origins.stream()
        .sorted(Comparator.comparing((String origin) ->
            -flights.countAndDelay((from, to) -> from.equals(origin)).get(0)))
        .toList();
    List<String> top = busiest.subList(0, 20);
    String middling = busiest.get(40);
    String last = origins.get(origins.size() / 3);
    Scan table = Scan.of(TABLE);
    Scan routes = Scan.of(ROUTE);
    List<Long> all = flights.countAndDelay((from, to) -> true);
    long rows = all.get(0);

    System.out.printf(
        "%-26s %9s %9s %10s %10s %8s %7s%n",
        "", "rows", "1 worker", "M rows/s", "partition", "handoff", "B/row");
    aggregate("sum, table", table, (from, to) -> true);
    aggregate("sum, index", routes, (from, to) -> true);
    aggregate(
        "sum, range", routes.where(ORIGIN.atMost(last)), (from, to) -> from.compareTo(last) <= 0);
    aggregate(
        "sum, 20 by 20 lists",
        routes.where(ORIGIN.in(top)).where(DESTINATION.in(top)),
        (from, to) -> top.contains(from) && top.contains(to));
    aggregate(
        "sum, skip", routes.where(DESTINATION.is(middling)), (from, to) -> to.equals(middling));
    for (long size : new long[] {10_000, 25_000, 50_000, 100_000}) {
      measure("sum, " + size + " ids", table.where(ID.atMost(size)), size, (scanner, scan) ->
          (Long) countAndDelay(scanner, scan).get(0));
    }
    measure(
        "group by origin",
        routes,
        origins.size(),
        rows,
        (scanner, scan) -> scanner
            .group(flights.target(scan), scan, this, List.of(ORIGIN), COUNT_AND_DELAY)
            .size());
    measure("cursor, ordered", table.select(DELAY), all.get(1), rows, this::sumByCursor);
    measure(
        "cursor, unordered", table.select(DELAY).unordered(), all.get(1), rows, this::sumByCursor);
    measure(
        "list of 1000 random ids",
        table.select(ID),
        0,
        LIST_KEYS,
        (scanner, scan) -> lookUp(scanner, scan, LIST_KEYS, rows));
    measure(
        "one random id", table.select(ID), 0, 1, (scanner, scan) -> lookUp(scanner, scan, 1, rows));
  }

  private void aggregate(String name, Scan scan, BiPredicate<String, String> routes) {
    List<Long> expected = flights.countAndDelay(routes);
    measure(
        name,
        scan,
        expected.get(0),
        (scanner, run) -> countAndDelay(scanner, run).equals(expected) ? expected.get(0) : -1);
  }

  private List<?> countAndDelay(Scanner scanner, Scan scan) {
    return scanner.aggregate(flights.target(scan), scan, this, COUNT_AND_DELAY);
  }

  private long sumByCursor(Scanner scanner, Scan scan) {
    long sum = 0;
    try (Cursor cursor = scanner.open(flights.target(scan), scan, this, () -> {})) {
      while (cursor.next()) {
        sum += cursor.getLong(0);
      }
    }
    return sum;
  }

  /** Reads one random id from each of some equal ranges. Returns 0 if exactly those came back. */
  private long lookUp(Scanner scanner, Scan scan, int keys, long rows) {
    Long[] ids = new Long[keys];
    long sum = 0;
    for (int i = 0; i < keys; i++) {
      ids[i] = 1 + i * (rows / keys) + random.nextLong(rows / keys);
      sum += ids[i];
    }
    return sum - sumByCursor(scanner, scan.where(ID.in(ids)));
  }

  private void measure(String name, Scan scan, long rows, ToLongBiFunction<Scanner, Scan> work) {
    measure(name, scan, rows, rows, work);
  }

  private void measure(
      String name, Scan scan, long answer, long rows, ToLongBiFunction<Scanner, Scan> work) {
    Scanner[] scanners = {partition, partition, handoff};
    double[][] nanos = new double[scanners.length][ROUNDS];
    double bytesPerRow = 0;
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int way = 0; way < scanners.length; way++) {
        Scan variant = scan.parallel(way == 0 ? 1 : 2);
        long allocated = threads.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        long runs = 0;
        for (; System.nanoTime() - start < ROUND_NANOS; runs++) {
          if (work.applyAsLong(scanners[way], variant) != answer) {
            throw new IllegalStateException("a wrong answer in: " + name);
          }
        }
        nanos[way][Math.max(round, 0)] = (double) (System.nanoTime() - start) / runs;
        if (way == 0) {
          bytesPerRow =
              (double) (threads.getCurrentThreadAllocatedBytes() - allocated) / runs / rows;
        }
      }
    }
    double serial = median(nanos[0]);
    System.out.printf(
        "%-26s %9d %6.3f ms %10.1f %9.2fx %7.2fx %7.1f%n",
        name,
        rows,
        serial / 1e6,
        rows * 1e3 / serial,
        serial / median(nanos[1]),
        serial / median(nanos[2]),
        bytesPerRow);
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
