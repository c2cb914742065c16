package dev.belfry.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Times the launcher from its start to its exit, with one query, here and in an earlier release.
 */
record StartRounds(Options options, Workshop workshop, Results results) {
  static final String START = "start";
  static final String RELEASED = "released";

  void run() throws InterruptedException {
    if (!options.series().contains(Series.ofBelfry(START))) {
      return;
    }
    Map<String, Path> checkouts = new LinkedHashMap<>(Map.of(Series.BELFRY, Options.ROOT));
    if (options.released != null) {
      checkouts.put(RELEASED, options.released);
    }
    for (int round = -2;
        round < options.rounds;
        round++) { // The first two make the data and save the classes.
      for (Map.Entry<String, Path> turn : checkouts.entrySet()) {
        try {
          double seconds = time(turn.getKey(), turn.getValue());
          if (round >= 0) {
            results.add(new Series(START, turn.getKey()), seconds);
          }
        } catch (IOException e) {
          results.fail(turn.getKey() + " in " + START + ": " + e.getMessage());
        }
      }
    }
  }

  private double time(String contender, Path checkout) throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    List<String> lines = workshop.run(List.of(
        checkout.resolve("belfry").toString(),
        "--data",
        workshop.directory.resolve("start-" + contender).toString(),
        "--format",
        "csv",
        "-c",
        "belfry:sql \"select 1\""));
    if (!lines.contains("1")) {
      throw new IOException("a wrong answer: " + lines);
    }
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
