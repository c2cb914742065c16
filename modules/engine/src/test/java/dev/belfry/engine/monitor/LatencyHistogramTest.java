package dev.belfry.engine.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Report;
import java.util.List;
import org.junit.jupiter.api.Test;

class LatencyHistogramTest {
  private long now = -5;
  private int clockReads;
  private final LatencyHistogram histogram = new LatencyHistogram(() -> {
    clockReads++;
    return now;
  });

  @Test
  void everySparseCommitIsCountedUpToItsBound() {
    for (long nanos : new long[] {1000, 1001, 2000, 3000, 60_000_000_000L}) {
      now += 1_000_000;
      time(nanos);
    }
    List<List<Object>> rows = rows();
    assertThat(rows.subList(0, 4)).extracting(row -> row.get(2)).containsExactly(1L, 3L, 4L, 4L);
    assertThat(rows.get(rows.size() - 1)).containsExactly("k", null, 5L, 60.000007001);
  }

  @Test
  void denseCommitsAreSampledAndStillAddUp() {
    for (int i = 0; i < 1_000_000; i++) {
      time(500);
    }
    assertThat(clockReads).isLessThan(50_000);
    // The standard deviation is about 8,000.
    assertThat((Long) rows().get(0).get(2)).isBetween(900_000L, 1_100_000L);
  }

  private void time(long nanos) {
    long token = histogram.begin();
    now += nanos;
    histogram.end(token);
  }

  private List<List<Object>> rows() {
    Report.Builder report = Report.builder("kind", "seconds", "commits", "total_seconds");
    histogram.addBuckets("k", report);
    return report.build().rows();
  }
}
