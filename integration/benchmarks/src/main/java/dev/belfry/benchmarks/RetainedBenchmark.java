package dev.belfry.benchmarks;

import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Retention;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Measures replay, and the size of the directory while retention trims 10 million notifications.
 * Fails if replay is slower than a million a second, or the directory keeps growing. The argument
 * is an empty directory.
 */
public final class RetainedBenchmark {
  private static final int PAYLOAD_BYTES = 100;
  private static final int PER_COMMIT = 1000;
  private static final int REPLAYED = 2_000_000;
  private static final int REPLAYS = 5;
  private static final int STREAMED = 10_000_000;
  private static final String RETENTION = "16MB";

  /** Under half of what is sent. The log alone may take 128 MiB. */
  private static final long MAX_DIRECTORY_BYTES = 400 << 20;

  private RetainedBenchmark() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      throw new IllegalArgumentException("usage: RetainedBenchmark EMPTY_DIRECTORY");
    }
    double replayRate = measureReplay(Path.of(args[0], "replay"));
    measureRetention(Path.of(args[0], "retention"));
    check(replayRate >= 1e6, "replay is too slow");
  }

  private static double measureReplay(Path directory) {
    try (Belfry belfry = Belfry.open(directory)) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(Channel.of("events"));
      send(db, 0, REPLAYED);
    }
    double[] rates = new double[REPLAYS];
    try (Belfry belfry = Belfry.open(directory)) {
      Arrays.setAll(rates, i -> replay(belfry.database("belfry")));
    }
    double first = rates[0];
    Arrays.sort(rates);
    System.out.printf(
        "replay of %,d payloads of %d bytes: %,.0f/s after a restart, median %,.0f/s%n",
        REPLAYED, PAYLOAD_BYTES, first, rates[REPLAYS / 2]);
    return rates[REPLAYS / 2];
  }

  private static double replay(Database db) {
    long startNanos = System.nanoTime();
    long seen = 0;
    try (Listener listener = db.listenFrom("events", 0)) {
      while (seen < REPLAYED) {
        List<Notification> batch = listener.poll(Duration.ofSeconds(30));
        check(!batch.isEmpty(), "the replay has stalled");
        for (Notification next : batch) {
          check(
              ByteBuffer.wrap(next.payloadBytes()).getLong() == seen++ && next.position() == seen,
              "a gap or a repeat");
        }
      }
    }
    return REPLAYED * 1e9 / (System.nanoTime() - startNanos);
  }

  private static void measureRetention(Path directory) {
    long[] peaks = new long[10];
    int part = STREAMED / peaks.length;
    long startNanos = System.nanoTime();
    try (Belfry belfry = Belfry.open(directory)) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(Channel.of("events").retain(Retention.parse(RETENTION)));
      for (int sent = 0; sent < STREAMED; sent += 10 * PER_COMMIT) {
        send(db, sent, 10 * PER_COMMIT);
        peaks[sent / part] = Math.max(peaks[sent / part], sizeOf(directory.toFile()));
      }
      System.out.printf(
          "%,d payloads (%,d MiB) through a channel that retains %s: %,.0f/s%n",
          STREAMED,
          ((long) STREAMED * PAYLOAD_BYTES) >> 20,
          RETENTION,
          STREAMED * 1e9 / (System.nanoTime() - startNanos));
    }
    System.out.println("the directory's peak in each tenth, in MiB: "
        + LongStream.of(peaks).map(bytes -> bytes >> 20).boxed().toList());
    check(
        LongStream.of(peaks).allMatch(bytes -> bytes < MAX_DIRECTORY_BYTES),
        "the directory is not bounded");
  }

  private static void send(Database db, long first, int count) {
    ByteBuffer payload = ByteBuffer.allocate(PAYLOAD_BYTES);
    for (long start = first; start < first + count; start += PER_COMMIT) {
      LongStream numbers = LongStream.range(start, start + PER_COMMIT);
      db.write(tx -> numbers.forEach(
          number -> tx.publish("events", payload.putLong(0, number).array())));
    }
  }

  /** A file that goes meanwhile counts as empty. */
  private static long sizeOf(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Stream.of(children).mapToLong(RetainedBenchmark::sizeOf).sum();
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
