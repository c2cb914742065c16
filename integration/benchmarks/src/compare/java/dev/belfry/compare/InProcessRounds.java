package dev.belfry.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.belfry.compare.embedded.Turn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.CompilerHints;

/** Gives each embedded contender a new JVM for each of its turns. */
final class InProcessRounds {
  /** What lmdbjava needs, and the checks that its manual turns off for speed. */
  private static final List<String> LMDB_OPTIONS = List.of(
      "--add-opens=java.base/java.nio=ALL-UNNAMED",
      "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
      "-Dlmdbjava.disable.checks=true",
      "-Dagrona.disable.bounds.checks=true");

  private final Options options;
  private final Workshop workshop;
  private final Results results;

  InProcessRounds(Options options, Workshop workshop, Results results) {
    this.options = options;
    this.workshop = workshop;
    this.results = results;
  }

  void run() throws InterruptedException {
    Map<String, List<String>> workloads =
        options.series(target -> target.group().isInProcess()).stream()
            .collect(groupingBy(
                Series::contender, LinkedHashMap::new, mapping(Series::workload, toList())));
    for (int round = 0; round < options.rounds; round++) {
      for (Map.Entry<String, List<String>> turn : workloads.entrySet()) {
        // Hibernate's profile would shape how the JVM compiles the other workloads.
        for (List<String> some : turn.getValue().stream()
            .collect(partitioningBy("hibernate"::equals))
            .values()) {
          if (!some.isEmpty()) {
            takeTurn(turn.getKey(), some);
          }
        }
      }
    }
  }

  private void takeTurn(String contender, List<String> workloads) throws InterruptedException {
    try {
      for (String line : workshop.run(command(contender, workloads))) {
        String[] words = line.split(" ", -1);
        if (workloads.contains(words[0])) {
          results.add(new Series(words[0], contender), Double.parseDouble(words[1]));
        }
      }
    } catch (IOException e) {
      results.fail(contender + ": " + e.getMessage());
    }
  }

  private List<String> command(String contender, List<String> workloads) {
    List<String> command = new ArrayList<>(List.of(Workshop.JAVA));
    // Else each would spend its short turn on the first touch of an ever larger young generation.
    command.add("-Xmn128m");
    CompilerHints.addCompilerHints(command); // as JMH does for a JVM that it starts itself
    if (contender.equals("lmdb")) {
      command.addAll(LMDB_OPTIONS);
    }
    Stream.of(Objects.requireNonNullElse(System.getenv("JAVA_OPTS"), "").split(" ", -1))
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.addAll(List.of(
        "-Djava.io.tmpdir=" + workshop.directory,
        "-Dturn.contender=" + contender,
        "-Dturn.rows=" + options.rows,
        "-Dturn.millis=" + Math.round(options.seconds * 1000),
        "-Dturn.warmupMillis=" + Math.round(options.warmupSeconds * 1000),
        "-cp",
        System.getProperty("java.class.path"),
        Turn.class.getName()));
    command.addAll(workloads);
    return command;
  }
}
