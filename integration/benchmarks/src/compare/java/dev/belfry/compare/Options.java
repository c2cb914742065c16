package dev.belfry.compare;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command line, and the measurements that it calls for. */
final class Options {
  static final Path ROOT = Path.of(System.getProperty("compare.root", "."));

  private static final List<String> PEERS = List.of(
      "postgres", "mvstore", "lmdb", "rocksdb", "sqlite", "h2", "duckdb", "guava", "disruptor");

  final List<Target> targets;
  int rounds = 3;
  double seconds = 1;
  double warmupSeconds = 3;
  int rows = 3_000_000;
  Path flights = Path.of(Objects.requireNonNullElse(
      System.getenv("BELFRY_FLIGHTS"), ROOT + "/../shared/data/flights.csv.gz"));

  double tpchScale = 1;

  @Nullable
  Path released;

  @Nullable
  Path chart;

  private List<String> peers = PEERS;

  /** Fails with an {@link IllegalArgumentException} that names the wrong argument. */
  Options(String[] arguments) {
    List<String> names = new ArrayList<>();
    Deque<String> rest = new ArrayDeque<>(List.of(arguments));
    while (!rest.isEmpty()) {
      String argument = rest.remove();
      switch (argument) {
        case "--rounds" -> rounds = (int) number(argument, rest, 1, 1000);
        case "--seconds" -> seconds = number(argument, rest, 0.01, 3600);
        case "--warmup" -> warmupSeconds = number(argument, rest, 0.01, 3600);
        case "--rows" -> rows = (int) number(argument, rest, 10_000, 100_000_000);
        case "--flights" -> flights = Path.of(value(argument, rest));
        case "--tpch" -> tpchScale = number(argument, rest, 0.01, 100);
        case "--released" -> released = Path.of(value(argument, rest));
        case "--svg" -> chart = writable(Path.of(value(argument, rest)));
        case "--peers" -> peers = peers(value(argument, rest));
        default -> names.add(workloadOrGroup(argument));
      }
    }
    targets = Targets.ALL.stream()
        .filter(target -> names.isEmpty() || names.stream().anyMatch(target::isNamed))
        .toList();
  }

  static String usage() {
    String groups = Stream.of(Group.values())
        .map(group -> "  %-10s%s"
            .formatted(
                group,
                Targets.ALL.stream()
                    .filter(target -> target.group() == group)
                    .map(Target::name)
                    .collect(joining(" "))))
        .collect(joining("\n"));
    return """
        usage: integration/compare [OPTION...] [GROUP|WORKLOAD...]
          --peers A,B     of %s; or none (all)
          --rounds N      turns of each contender (3)
          --seconds S     measured time of a workload in each turn (1)
          --warmup S      unmeasured time before it (3)
          --rows N        rows of the embedded stores (3000000)
          --flights FILE  the gzipped flights (BELFRY_FLIGHTS, or ../shared/data/flights.csv.gz)
          --tpch SCALE    of TPC-H (1)
          --released DIR  a built checkout of the last release, for `start`
          --svg FILE      also draw the ratios
        PG_BIN is the directory of PostgreSQL's programs (pg_config --bindir). JAVA_OPTS reaches
        Belfry's server and every embedded contender. Files go under TMPDIR.
        Groups and their workloads (all):
        %s""".formatted(String.join(",", PEERS), groups);
  }

  /** Every series of the chosen targets, except those of peers that were left out. */
  List<Series> series() {
    return series(any -> true);
  }

  /** The same for some of them. */
  List<Series> series(Predicate<Target> among) {
    return targets.stream()
        .filter(among)
        .flatMap(target -> Stream.concat(Stream.of(target.ours()), target.references().stream()))
        .filter(series -> series.contender().equals(Series.BELFRY)
            || peers.stream().anyMatch(series.contender()::startsWith))
        .distinct()
        .toList();
  }

  private static String workloadOrGroup(String name) {
    if (Targets.ALL.stream().noneMatch(target -> target.isNamed(name))) {
      throw new IllegalArgumentException("there is no option, group or workload " + name);
    }
    return name;
  }

  private static List<String> peers(String list) {
    List<String> names = list.equals("none") ? List.of() : List.of(list.split(",", -1));
    if (!PEERS.containsAll(names)) {
      throw new IllegalArgumentException("--peers takes some of " + PEERS + ", not " + list);
    }
    return names;
  }

  private static Path writable(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isWritable(folder) || Files.isDirectory(file)) {
      throw new IllegalArgumentException("cannot write " + file);
    }
    return file;
  }

  private static double number(String option, Deque<String> rest, double min, double max) {
    String text = value(option, rest);
    double number = text.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(text) : -1;
    if (number < min || number > max) {
      throw new IllegalArgumentException("%s takes a number from %s to %s, not %s"
          .formatted(option, Figures.of(min), Figures.of(max), text));
    }
    return number;
  }

  private static String value(String option, Deque<String> rest) {
    if (rest.isEmpty()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.remove();
  }
}
