package dev.belfry.compare;

import static dev.belfry.compare.Series.BELFRY;
import static dev.belfry.compare.Series.POSTGRES;
import static dev.belfry.compare.Series.POSTGRES_PARALLEL;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import javax.tools.ToolProvider;

/** Runs {@code WireBench} against each server in turn. Both stay up, so Belfry stays compiled. */
final class WireRounds {
  private static final List<String> LOADS = List.of("load-late-key", "load");
  private static final List<String> QUERIES =
      List.of("point", "in-list", "array-scan", "skip-scan", "range-scan");

  /** The thousand connections come last, since a server takes a while to get over them. */
  private static final List<String> OTHERS = List.of(
      "write-only",
      "write-notify",
      "notify-idle-0",
      "notify-latency",
      "notify-fanout",
      "notify-idle-100",
      "notify-idle-1000");

  /** A process's time is counted in steps of 10 ms. */
  private static final Duration IDLE_TIME = Duration.ofSeconds(3);

  private final Options options;
  private final Workshop workshop;
  private final Results results;
  private final List<Series> wanted = new ArrayList<>();
  private final List<Server> servers = new ArrayList<>();

  WireRounds(Options options, Workshop workshop, Results results) {
    this.options = options;
    this.workshop = workshop;
    this.results = results;
    wanted.addAll(options.series(target -> target.group() == Group.WIRE));
  }

  void run() throws InterruptedException {
    if (!Files.isReadable(options.flights) && wanted.removeIf(WireRounds::needsFlights)) {
      results.note("Loads and queries were left out: there is no " + options.flights.normalize()
          + ". docs/shell.md says where it comes from, and --flights names it.");
    }
    if (wanted.isEmpty()) {
      return;
    }
    try {
      compileClient();
      try (Servers started =
          new Servers(workshop, wants(series -> series.contender().equals(POSTGRES)), results)) {
        servers.addAll(started.all);
        measureLoads();
        measureWorkloads();
        measureIdleness(started.belfry);
      }
    } catch (IOException e) {
      results.fail("over the wire: " + e.getMessage());
    }
  }

  private void compileClient() throws IOException {
    String source = Options.ROOT.resolve("integration/tools/WireBench.java").toString();
    String[] arguments = {"-proc:none", "-d", workshop.directory.toString(), source};
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
      throw new IOException("cannot compile " + source);
    }
  }

  private void measureLoads() throws IOException, InterruptedException {
    boolean timed = wants(series -> LOADS.contains(series.workload()));
    for (int round = 0; round < options.rounds; round++) {
      for (String load : LOADS) {
        for (Server server : servers) {
          if (wanted.contains(new Series(load, server.name()))) {
            record(server.name(), load(server, load));
          }
        }
      }
    }
    for (Server server : servers) {
      if (!timed && wants(WireRounds::needsFlights)) {
        load(server, "load");
      }
      Series disk = new Series("disk", server.name());
      if (wanted.contains(disk)) {
        results.add(disk, server.flightsBytes() / 1e6);
      }
    }
  }

  private List<String> load(Server server, String name) throws InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("load", options.flights.toString()));
    if (!name.equals("load")) {
      arguments.add("--late-key");
    }
    return bench(server, arguments).stream()
        .map(line -> line.replaceFirst("^load", name))
        .toList();
  }

  private void measureWorkloads() throws InterruptedException {
    List<String> workloads = workloadsOf(BELFRY);
    if (workloads.isEmpty()) {
      return;
    }
    results.note(
        "Before the turns that count, each server takes one that does not, and Belfry a second.");
    List<String> rehearsal = workloads.stream()
        .map(workload -> workload.replace("notify-idle-1000", "notify-idle-100"))
        .distinct()
        .toList();
    for (Server server : servers) {
      bench(server, rehearsal);
      if (server.name().equals(BELFRY)) { // It is still compiling.
        bench(server, rehearsal);
      }
    }
    List<String> parallel = new ArrayList<>(workloadsOf(POSTGRES_PARALLEL));
    boolean hasScans = !parallel.isEmpty();
    PostgresServer.PARALLEL_PLANS.forEach(sql -> parallel.addAll(List.of("--setup", sql)));
    for (int round = 0; round < options.rounds; round++) {
      for (Server server : servers) {
        record(server.name(), bench(server, workloads));
        if (hasScans && server.name().equals(POSTGRES)) {
          record(POSTGRES_PARALLEL, bench(server, parallel));
        }
      }
    }
  }

  private void measureIdleness(BelfryServer belfry) throws InterruptedException {
    Series idle = Series.ofBelfry("idle-cpu");
    for (int round = 0; round < options.rounds && wanted.contains(idle); round++) {
      results.add(idle, belfry.percentOfCoreOver(IDLE_TIME));
    }
  }

  private List<String> workloadsOf(String contender) {
    return List.of(QUERIES, OTHERS).stream()
        .flatMap(List::stream)
        .filter(workload -> wants(series -> series.contender().equals(contender)
            && series.workload().replaceFirst("-p\\d+$", "").equals(workload)))
        .toList();
  }

  private List<String> bench(Server server, List<String> arguments) throws InterruptedException {
    String classPath =
        workshop.directory + File.pathSeparator + System.getProperty("java.class.path");
    List<String> command = new ArrayList<>(List.of(Workshop.JAVA, "-cp", classPath, "WireBench"));
    command.addAll(List.of("--port", "" + server.port()));
    command.addAll(List.of("--seconds", "" + options.seconds));
    command.addAll(List.of("--warmup", "" + options.warmupSeconds));
    command.addAll(arguments);
    try {
      return workshop.run(command);
    } catch (IOException e) {
      results.fail(server.name() + " in " + arguments + ": " + e.getMessage());
      return List.of();
    }
  }

  /** Takes the lines {@code WORKLOAD VALUE UNIT [CHECKSUM]}. */
  private void record(String contender, List<String> lines) {
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      Series series = new Series(words[0], contender);
      if (wanted.contains(series)) {
        results.add(series, Double.parseDouble(words[1]));
        if (words.length > 3) {
          results.checkAgreement(series, words[3]);
        }
      }
    }
  }

  private boolean wants(Predicate<Series> test) {
    return wanted.stream().anyMatch(test);
  }

  private static boolean needsFlights(Series series) {
    String workload = series.workload();
    return LOADS.contains(workload) || QUERIES.contains(workload) || workload.equals("disk");
  }
}
