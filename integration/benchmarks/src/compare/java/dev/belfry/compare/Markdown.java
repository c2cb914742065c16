package dev.belfry.compare;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;

/** The report as text. */
final class Markdown {
  private Markdown() {}

  static String report(Options options, List<Outcome> outcomes, Results results, Duration elapsed) {
    StringBuilder text = new StringBuilder();
    for (Group group : Group.values()) {
      List<Outcome> rows =
          outcomes.stream().filter(outcome -> outcome.target().group() == group).toList();
      if (!rows.isEmpty()) {
        text.append("### " + group.title + "\n\n")
            .append("| Workload | Unit | Belfry | Against | Its result | Ratio | Target | Met |\n")
            .append("| --- | --- | --- | --- | --- | --- | --- | --- |\n");
        rows.forEach(outcome -> text.append(row(outcome)));
        text.append('\n');
      }
    }
    text.append(method(options, elapsed));
    results.notes().forEach(note -> text.append("- " + note + "\n"));
    outcomes.stream()
        .filter(outcome -> outcome.target().group() != Group.TPCH)
        .forEach(outcome -> text.append(otherReferences(outcome, results)));
    return text.toString();
  }

  private static String row(Outcome outcome) {
    Target target = outcome.target();
    List<String> cells = List.of(
        "`" + target.name() + "`",
        target.unit(),
        outcome.ours().toString(),
        outcome.reference().map(theirs -> label(theirs.series(), target)).orElse(""),
        outcome.reference().map(Summary::toString).orElse(""),
        outcome.ratio().map(Figures::of).orElse(""),
        target.goal().toString(),
        outcome.isMet().map(met -> met ? "yes" : "**no**").orElse(""));
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String label(Series series, Target target) {
    return series.workload().equals(target.name())
        ? series.contender()
        : series.contender() + " `" + series.workload() + "`";
  }

  private static String method(Options options, Duration elapsed) {
    return """
        - Each figure is the median (least–most) of %d turns, of %s s after %s s of warm-up. \
        The stores hold %s rows.
        - %d cores, %s on %s, Java %s. The run took %d min %d s.
        """.formatted(
            options.rounds,
            Figures.of(options.seconds),
            Figures.of(options.warmupSeconds),
            Figures.of(options.rows),
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            elapsed.toMinutes(),
            elapsed.toSecondsPart());
  }

  /** The references that lost to the best one, under the target that shares their workload. */
  private static String otherReferences(Outcome outcome, Results results) {
    Target target = outcome.target();
    String others = target.references().stream()
        .filter(series -> series.workload().equals(target.name()))
        .flatMap(series -> results.summary(series).stream())
        .filter(summary -> outcome.reference().filter(summary::equals).isEmpty())
        .map(summary -> summary.series().contender() + " " + summary)
        .collect(joining(", "));
    return others.isEmpty() ? "" : "- Also in `%s`: %s.\n".formatted(target.name(), others);
  }
}
