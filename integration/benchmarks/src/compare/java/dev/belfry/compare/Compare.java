package dev.belfry.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** The command {@code integration/compare}. */
public final class Compare {
  private Compare() {}

  /** Exits with 1 if a turn failed or gave a wrong answer, and with 2 for wrong arguments. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (List.of(args).contains("--help")) {
      System.out.println(Options.usage());
      return;
    }
    Options options;
    try {
      options = new Options(args);
    } catch (IllegalArgumentException e) {
      System.err.println("compare: " + e.getMessage() + ". See --help.");
      System.exit(2);
      return;
    }
    long startNanos = System.nanoTime();
    Results results = new Results();
    try (Workshop workshop = new Workshop()) {
      new WireRounds(options, workshop, results).run();
      new ProgramRounds(options, workshop, results).run();
      new TpchRounds(options, workshop, results).run();
      new StartRounds(options, workshop, results).run();
      new InProcessRounds(options, workshop, results).run();
    }
    List<Outcome> outcomes = options.targets.stream()
        .flatMap(target -> target.judge(results).stream())
        .toList();
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
    System.out.print(Markdown.report(options, outcomes, results, elapsed));
    if (options.chart != null) {
      Files.writeString(options.chart, Chart.of(outcomes));
    }
    System.exit(results.hasFailed() ? 1 : 0);
  }
}
