package dev.belfry.console.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private long now = -100;
  private final Throttle throttle = new Throttle(3, Duration.ofNanos(10), new Ticker() {
    @Override
    public long read() {
      return now;
    }
  });

  @Test
  void burstIsFollowedByOnePerIntervalAndWaitingSavesUpNoMore() {
    assertThat(granted("a")).isEqualTo(3);
    assertThat(granted("b")).isEqualTo(3);
    now += 9;
    assertThat(granted("a")).isZero();
    now += 1;
    assertThat(granted("a")).isOne();
    now += 1000;
    assertThat(granted("a")).isEqualTo(3);
  }

  @Test
  void attemptsThatAreGivenBackCostNothing() {
    for (int i = 0; i < 10; i++) {
      assertThat(throttle.take("a")).isTrue();
      throttle.giveBack("a");
    }
    assertThat(granted("a")).isEqualTo(3);
  }

  private long granted(String key) {
    return IntStream.range(0, 10).filter(attempt -> throttle.take(key)).count();
  }
}
