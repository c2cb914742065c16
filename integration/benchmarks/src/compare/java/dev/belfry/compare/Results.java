package dev.belfry.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The samples so far, and what the reader of the report must know about them. */
final class Results {
  private final Map<Series, List<Double>> samples = new LinkedHashMap<>();
  private final Map<String, String> checksums = new HashMap<>();
  private final List<String> notes = new ArrayList<>();
  private boolean failed;

  void add(Series series, double sample) {
    samples.computeIfAbsent(series, unused -> new ArrayList<>()).add(sample);
    System.err.printf("%-20s%-20s%s%n", series.workload(), series.contender(), Figures.of(sample));
  }

  /** Requires that every contender's answers to a workload have one checksum. */
  void checkAgreement(Series series, String checksum) {
    String first = checksums.computeIfAbsent(series.workload(), unused -> checksum);
    if (!first.equals(checksum)) {
      fail("%s has the checksum %s in %s, but an earlier turn had %s"
          .formatted(series.contender(), checksum, series.workload(), first));
    }
  }

  void note(String sentence) {
    if (!notes.contains(sentence)) {
      notes.add(sentence);
      System.err.println("compare: " + sentence);
    }
  }

  /** The other turns go on, so that one failure does not waste a long run. */
  void fail(String cause) {
    failed = true;
    note("FAILED: " + cause);
  }

  boolean hasFailed() {
    return failed;
  }

  List<String> notes() {
    return notes;
  }

  Optional<Summary> summary(Series series) {
    return Optional.ofNullable(samples.get(series)).map(values -> Summary.of(series, values));
  }
}
