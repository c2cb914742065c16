package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoopTest {
  @AutoClose
  final RefusingPort refusing = new RefusingPort();

  @Test
  void itOutlivesAnErrorAndAStrayInterrupt(@TempDir Path folder) throws InterruptedException {
    Settings settings = Settings.defaults().with("belfry.relay", "nats://" + refusing.authority());
    Broker broker = new Broker(settings);
    CountDownLatch runs = new CountDownLatch(3);
    try (Node node = new Node(folder)) {
      Link link =
          new Link(node.belfry, "belfry", new Selection(settings), broker, new Progress(broker));
      Loop loop = new Loop("test", link, self -> {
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
}
