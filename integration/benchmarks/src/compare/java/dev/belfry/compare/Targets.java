package dev.belfry.compare;

import static dev.belfry.compare.Goal.cost;
import static dev.belfry.compare.Goal.speed;
import static dev.belfry.compare.Goal.under;
import static dev.belfry.compare.Series.POSTGRES;
import static dev.belfry.compare.Series.POSTGRES_PARALLEL;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How fast Belfry sets out to be. */
final class Targets {
  private static final List<Target> LISTED = List.of(
      wire("notify-idle-0", "round trips/s", speed(2.2)),
      wire("notify-idle-100", "round trips/s", speed(20)),
      wire("notify-idle-1000", "round trips/s", speed(300)),
      wire("notify-fanout", "deliveries/s", speed(2)),
      wire("notify-latency-p50", "µs", speed(1.3)),
      wire("notify-latency-p99", "µs", speed(1)),
      wire("write-only", "commits/s", speed(2.5)),
      wire("write-notify", "commits/s", speed(3.5)),
      wireLoad("load", 4),
      wireLoad("load-late-key", 2),
      wire("point", "queries/s", speed(1.1)),
      wire("in-list", "queries/s", speed(3)),
      wireScan("array-scan", 5),
      wireScan("skip-scan", 3),
      wireScan("range-scan", 5),
      wire("disk", "MB", cost(1)),
      new Target(Group.WIRE, "idle-cpu", "% of a core", under(1), List.of()),
      program("tpcb-1", 2),
      program("tpcb-8", 2.5),
      program(Pgbench.FIRST_SECONDS, 1),
      program("select-simple", 1.5),
      program("oltp-read-only", 1.5),
      program("oltp-read-write", 1.5),
      program("trigger-notify", 5),
      program("jobs", 3),
      program("jobs-old-snapshot", 25),
      new Target(
          Group.PROGRAMS,
          "jobs-old-snapshot",
          "transactions/s",
          speed(0.8),
          List.of(Series.ofBelfry("jobs"))),
      new Target(
          Group.LAUNCHER,
          StartRounds.START,
          "s",
          speed(2),
          List.of(new Series(StartRounds.START, StartRounds.RELEASED))),
      tpch(TpchRounds.MEAN, speed(4), POSTGRES),
      tpch(TpchRounds.MEAN, Goal.NONE, TpchRounds.DUCKDB),
      new Target(
          Group.STORES,
          "hibernate",
          "visits/s",
          speed(1.5),
          List.of(new Series("hibernate", "h2"))),
      store("bulk-load", "s", speed(1), "bulk-load"),
      store("get", "keys/s", speed(1), "get"),
      store("sorted-list", "keys/s", speed(1.3), "sorted-list"),
      store("scan-1", "rows/s", speed(2.5), "scan-1"),
      store("scan-2", "rows/s", speed(4), "scan-1"),
      store("scan-cursor", "rows/s", Goal.NONE, "scan-1"),
      store("commit-1", "commits/s", speed(1.1), "commit-1"),
      store("commit-16", "commits/s", speed(1.5), "commit-16"),
      messaging("publish-1", 2, "guava"),
      messaging("publish-100", 1, "disruptor"),
      engine("notifying", "commits/s", speed(0.85), "silent"),
      engine("notifying-5ms", "commits/s", speed(0.85), "silent-5ms"),
      engine("checkpoint-p99", "µs", cost(3), "usual-p99"),
      engine("scan-allocation", "bytes an entry", under(1)),
      engine("get-allocation", "bytes a get", under(200)),
      engine("scan-uncached", "rows/s", cost(2), "scan-1"));

  static final List<Target> ALL = Stream.concat(
          LISTED.stream(),
          IntStream.rangeClosed(1, TpchQueries.COUNT)
              .mapToObj(
                  query -> tpch(TpchRounds.workload(query), speed(1), POSTGRES, POSTGRES_PARALLEL)))
      .toList();

  private Targets() {}

  private static Target program(String name, double times) {
    return new Target(
        Group.PROGRAMS, name, "transactions/s", speed(times), List.of(new Series(name, POSTGRES)));
  }

  private static Target tpch(String name, Goal goal, String... peers) {
    return new Target(
        Group.TPCH,
        name,
        "ms",
        goal,
        Stream.of(peers).map(peer -> new Series(name, peer)).toList());
  }

  private static Target wire(String name, String unit, Goal goal) {
    return new Target(Group.WIRE, name, unit, goal, List.of(new Series(name, POSTGRES)));
  }

  private static Target wireLoad(String name, double times) {
    List<Series> ways =
        List.of(new Series("load", POSTGRES), new Series("load-late-key", POSTGRES));
    return new Target(Group.WIRE, name, "s", speed(times), ways);
  }

  private static Target wireScan(String name, double times) {
    List<Series> plans = List.of(new Series(name, POSTGRES), new Series(name, POSTGRES_PARALLEL));
    return new Target(Group.WIRE, name, "queries/s", speed(times), plans);
  }

  private static Target store(String name, String unit, Goal goal, String theirs) {
    List<Series> peers = Stream.of("mvstore", "lmdb", "rocksdb", "sqlite")
        .map(peer -> new Series(theirs, peer))
        .toList();
    return new Target(Group.STORES, name, unit, goal, peers);
  }

  private static Target messaging(String name, double times, String peer) {
    return new Target(
        Group.MESSAGING, name, "messages/s", speed(times), List.of(new Series("publish-1", peer)));
  }

  private static Target engine(String name, String unit, Goal goal, String... references) {
    return new Target(
        Group.ENGINE,
        name,
        unit,
        goal,
        Stream.of(references).map(Series::ofBelfry).toList());
  }
}
