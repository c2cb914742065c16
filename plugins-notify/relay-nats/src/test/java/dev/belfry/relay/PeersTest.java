package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PeersTest {
  private static final long SILENCE = Peers.SILENCE.toNanos();

  private final Peers peers = new Peers(0);

  @Test
  void aSenderThatFallsSilentIsReportedOnceAndItsLossWhenItIsBack() {
    assertThat(peers.heard(heartbeat(3, 5000), 0)).isZero();
    assertThat(peers.takeSilent(SILENCE)).isFalse();
    assertThat(peers.takeSilent(SILENCE + 1)).isTrue();
    assertThat(peers.takeSilent(2 * SILENCE)).isFalse();
    assertThat(peers.heard(heartbeat(5, 25_000), 2 * SILENCE)).isEqualTo(2);
  }

  @Test
  void aSenderThatSaidFarewellIsNotMissed() {
    assertThat(peers.heard(heartbeat(3, 5000), 0)).isZero();
    assertThat(peers.heard(Batch.farewell(1, 4, 5001), 1)).isOne();
    assertThat(peers.takeSilent(2 * SILENCE)).isFalse();
  }

  @Test
  void aFarewellAloneShowsWhatASenderLostSinceThisNodeCame() {
    long now = SECONDS.toNanos(60);
    assertThat(peers.heard(Batch.farewell(1, 7, 59_000), now)).isEqualTo(7);
    assertThat(peers.heard(Batch.farewell(2, 7, 61_000), now)).isZero();
  }

  private static Batch heartbeat(long count, long ageMillis) {
    return new Batch(1, count, count, 0, ageMillis, List.of());
  }
}
