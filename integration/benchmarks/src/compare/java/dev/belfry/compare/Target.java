package dev.belfry.compare;

import static java.util.Comparator.comparingDouble;

import java.util.List;
import java.util.Optional;

/** One line of the report: a workload of Belfry's, what it is held against, and the goal. */
record Target(Group group, String name, String unit, Goal goal, List<Series> references) {
  Series ours() {
    return Series.ofBelfry(name);
  }

  boolean isNamed(String argument) {
    return group.toString().equals(argument)
        || name.equals(argument)
        || name.startsWith(argument + "-p");
  }

  /** Turns a figure into one of which more is better. */
  double speed(double figure) {
    return unit.endsWith("/s") ? figure : 1 / figure;
  }

  /** Nothing if Belfry was not measured. */
  Optional<Outcome> judge(Results results) {
    Optional<Summary> best = references.stream()
        .flatMap(reference -> results.summary(reference).stream())
        .max(comparingDouble(summary -> speed(summary.median())));
    return results.summary(ours()).map(summary -> new Outcome(this, summary, best));
  }
}
