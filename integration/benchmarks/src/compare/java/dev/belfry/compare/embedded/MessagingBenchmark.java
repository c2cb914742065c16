package dev.belfry.compare.embedded;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One sender and one listener. An operation ends at its last delivery: a backlog earns nothing. */
@State(Scope.Benchmark)
public class MessagingBenchmark {
  static final int MESSAGES = 20_000;

  private static final List<String> PAYLOADS =
      IntStream.range(0, MESSAGES).mapToObj(number -> "message " + number).toList();

  @Param("1")
  public int perCommit;

  private final Receiver receiver = new Receiver();
  private Bus bus;

  @Setup
  public void open() throws IOException {
    bus = switch (Turn.CONTENDER) {
      case "belfry" -> new BelfryBus(Turn.emptyDirectory("bus"), perCommit, receiver::receive);
      case "guava" -> new GuavaBus(receiver::receive);
      case "disruptor" -> new DisruptorBus(receiver::receive);
      default -> throw new IllegalArgumentException(Turn.CONTENDER + " carries no messages");
    };
  }

  @Benchmark
  public void deliver() throws InterruptedException {
    bus.send(PAYLOADS);
    if (!receiver.complete.tryAcquire(1, MINUTES)) {
      throw new IllegalStateException("a message was lost");
    }
    Turn.expect("wrong or misordered messages", 0, receiver.wrong);
  }

  @TearDown
  public void close() {
    bus.close();
  }

  private static final class Receiver {
    final Semaphore complete = new Semaphore(0);
    int wrong;
    private int next;

    void receive(String payload) {
      if (!payload.equals(PAYLOADS.get(next))) {
        wrong++;
      }
      if (++next == MESSAGES) {
        next = 0;
        complete.release();
      }
    }
  }
}
