package dev.belfry.compare;

import java.util.List;

/** The rounds of one series. */
record Summary(Series series, double median, double min, double max) {
  static Summary of(Series series, List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    int last = sorted.size() - 1;
    double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
    return new Summary(series, median, sorted.get(0), sorted.get(last));
  }

  @Override
  public String toString() {
    return "%s (%s–%s)".formatted(Figures.of(median), Figures.of(min), Figures.of(max));
  }
}
