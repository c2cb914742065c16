package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RetryLoopTest {
  @AutoClose
  final RefusingPort refusing = new RefusingPort();

  @Test
  void itOutlivesAnErrorAndAStrayInterrupt() throws InterruptedException {
    Settings settings = Settings.defaults().with("belfry.relay", "nats://" + refusing.authority());
    SharedConnection nats = new SharedConnection(settings);
    CountDownLatch runs = new CountDownLatch(3);
    RetryLoop loop = new RetryLoop("test", new RelayStatus(nats), self -> {
      runs.countDown();
      if (runs.getCount() == 2) {
        throw new OutOfMemoryError();
      }
      throw new InterruptedException();
    });
    loop.start();
    boolean ranAgain = runs.await(30, SECONDS);
    loop.askToStop();
    loop.awaitEnd();
    assertThat(ranAgain).isTrue();
  }
}
