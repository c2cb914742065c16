package dev.belfry.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Puts 2 GiB behind a paused listener, and fails unless it spills, every byte arrives in order, and
 * the files are then deleted. Run it with {@code -Xmx256m}. The argument is an empty directory.
 */
public final class BacklogBenchmark {
  private static final int PAYLOAD_BYTES = 8192;
  private static final int COUNT = (int) ((2L << 30) / PAYLOAD_BYTES);
  private static final long PATIENCE_SECONDS = 30;

  private BacklogBenchmark() {}

  public static void main(String[] args) throws InterruptedException {
    if (args.length != 1) {
      throw new IllegalArgumentException("usage: BacklogBenchmark EMPTY_DIRECTORY");
    }
    File queue = new File(args[0], "queue");
    try (Belfry belfry = Belfry.open(Path.of(args[0]));
        Listener listener = belfry.database("belfry").listen("backlog")) {
      long startNanos = System.nanoTime();
      send(belfry.database("belfry"));
      long sentNanos = System.nanoTime();
      List<File> spilled = filesIn(queue);
      check(!spilled.isEmpty(), "nothing was spilled");
      System.out.printf(
          "heap of %d MiB; sent %,d payloads in %.1f s; %,d MiB are in %d files%n",
          Runtime.getRuntime().maxMemory() >> 20,
          COUNT,
          (sentNanos - startNanos) / 1e9,
          spilled.stream().mapToLong(File::length).sum() >> 20,
          spilled.size());
      receive(listener);
      long receivedNanos = System.nanoTime();
      while (!filesIn(queue).isEmpty()) {
        check(System.nanoTime() - receivedNanos < SECONDS.toNanos(PATIENCE_SECONDS), "files stay");
        Thread.sleep(10);
      }
      System.out.printf(
          "all arrived whole and in order in %.1f s; no file was left %d ms later%n",
          (receivedNanos - sentNanos) / 1e9, (System.nanoTime() - receivedNanos) / 1_000_000);
    }
  }

  private static void send(Database database) {
    try (Session session = database.openSession()) {
      for (int number = 0; number < COUNT; number++) {
        byte[] payload = payloadOf(number);
        session.write(tx -> tx.publish("backlog", payload));
      }
    }
  }

  private static void receive(Listener listener) {
    for (int next = 0; next < COUNT; ) {
      List<Notification> batch = listener.poll(Duration.ofSeconds(PATIENCE_SECONDS));
      check(!batch.isEmpty(), "nothing came after payload " + next);
      for (Notification notification : batch) {
        check(Arrays.equals(notification.payloadBytes(), payloadOf(next)), next + " is wrong");
        next++;
      }
    }
    check(listener.drain(1).isEmpty(), "more arrived than was sent");
  }

  private static byte[] payloadOf(int number) {
    SplittableRandom random = new SplittableRandom(number);
    ByteBuffer payload = ByteBuffer.allocate(PAYLOAD_BYTES);
    while (payload.hasRemaining()) {
      payload.putLong(random.nextLong());
    }
    return payload.array();
  }

  /** Unlike {@code Files.walk}, this puts up with files that are deleted meanwhile. */
  private static List<File> filesIn(File place) {
    File[] children = place.listFiles();
    return children == null
        ? List.of(place)
        : Arrays.stream(children).flatMap(child -> filesIn(child).stream()).toList();
  }

  private static void check(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException(problem);
    }
  }
}
