package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PlainGapDetectorTest {
  private static final long SILENCE = PlainGapDetector.SILENCE.toNanos();

  private final PlainGapDetector gapDetector = new PlainGapDetector(0);

  @Test
  void aSenderThatFallsSilentIsReportedOnceAndItsLossWhenItIsBack() {
    assertThat(gapDetector.heard(heartbeat(3, 5000), 0)).isZero();
    assertThat(gapDetector.takeSilent(SILENCE)).isFalse();
    assertThat(gapDetector.takeSilent(SILENCE + 1)).isTrue();
    assertThat(gapDetector.takeSilent(2 * SILENCE)).isFalse();
    assertThat(gapDetector.heard(heartbeat(5, 25_000), 2 * SILENCE)).isEqualTo(2);
  }

  @Test
  void aSenderThatSaidFarewellIsNotMissed() {
    assertThat(gapDetector.heard(heartbeat(3, 5000), 0)).isZero();
    assertThat(gapDetector.heard(Batch.last(1, 4, 5001), 1)).isOne();
    assertThat(gapDetector.takeSilent(2 * SILENCE)).isFalse();
  }

  @Test
  void aFarewellAloneShowsWhatASenderLostSinceThisNodeCame() {
    long now = SECONDS.toNanos(60);
    assertThat(gapDetector.heard(Batch.last(1, 7, 59_000), now)).isEqualTo(7);
    assertThat(gapDetector.heard(Batch.last(2, 7, 61_000), now)).isZero();
  }

  private static Batch heartbeat(long count, long ageMillis) {
    return new Batch(1, count, count, 0, ageMillis, List.of());
  }
}
