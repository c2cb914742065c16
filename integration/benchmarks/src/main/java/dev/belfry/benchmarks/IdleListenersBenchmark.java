package dev.belfry.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;

/**
 * Measures what idle listeners cost under each registry, in round trips between two threads and in
 * heap. Each registry has one engine with them and one without, and the six take turns. The
 * argument is an empty directory.
 */
public final class IdleListenersBenchmark implements AutoCloseable {
  private static final int IDLE_LISTENERS = 100_000;
  private static final int SAMPLES = 15;
  private static final int WARM_UP_ROUNDS = 2;
  private static final long SAMPLE_MILLIS = 300;

  /** Lets the background work of the engine before this one die down. */
  private static final long LEAD_IN_MILLIS = 100;

  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final String STOP = "stop";

  private final String registry;
  private final Belfry belfry;
  private final Session caller;
  private final CompletableFuture<Void> echoing;
  private final List<Double> rates = new ArrayList<>();
  private long sent;
  private long bytesPerIdleListener;

  private IdleListenersBenchmark(Path home, String registry) {
    this.registry = registry;
    belfry = Belfry.open(home);
    belfry.management().usePlugin("registry", registry);
    caller = listening("pong");
    Session echo = listening("ping");
    echoing = CompletableFuture.runAsync(() -> echo(echo), task -> new Thread(task).start());
  }

  public static void main(String[] args) {
    if (args.length != 1) {
      throw new IllegalArgumentException("usage: IdleListenersBenchmark EMPTY_DIRECTORY");
    }
    List<IdleListenersBenchmark> engines = new ArrayList<>();
    try {
      for (String registry : List.of("channel", "direct", "database")) {
        engines.add(new IdleListenersBenchmark(Path.of(args[0], registry), registry));
        engines.add(new IdleListenersBenchmark(Path.of(args[0], registry + "-idle"), registry));
        engines.get(engines.size() - 1).addIdleListeners();
      }
      for (int round = -WARM_UP_ROUNDS; round < SAMPLES; round++) {
        for (int i = 0; i < engines.size(); i++) {
          // Each pair runs in both orders, so that neither engine always follows the other.
          engines.get(i ^ (round & 1)).sample(round >= 0);
        }
      }
      for (int i = 0; i < engines.size(); i += 2) {
        report(engines.get(i), engines.get(i + 1));
      }
      for (int i = 0; i < engines.size(); i += 2) {
        engines.get(i).reportIdleSubscriptions();
      }
    } finally {
      engines.forEach(IdleListenersBenchmark::close);
    }
  }

  private static void report(IdleListenersBenchmark alone, IdleListenersBenchmark crowded) {
    System.out.printf(
        "%-8s %,7.0f round trips/s alone, %,7.0f (%.1f%%) with %,d idle listeners of %d bytes%n",
        alone.registry,
        alone.medianRate(),
        crowded.medianRate(),
        100 * crowded.medianRate() / alone.medianRate(),
        IDLE_LISTENERS,
        crowded.bytesPerIdleListener);
  }

  /** Each has a session and a channel of its own, all of which the engine keeps reachable. */
  private void addIdleListeners() {
    Database database = caller.database();
    long before = liveHeapBytes();
    for (int i = 0; i < IDLE_LISTENERS; i++) {
      database.listen("idle" + i);
    }
    bytesPerIdleListener = (liveHeapBytes() - before) / IDLE_LISTENERS;
  }

  /** For an engine that had no idle listeners, once its rates have been taken. */
  private void reportIdleSubscriptions() {
    Database database = caller.database();
    long before = liveHeapBytes();
    for (int i = 0; i < IDLE_LISTENERS; i++) {
      database.subscribe("idle" + i, ForkJoinPool.commonPool(), notification -> {});
    }
    System.out.printf(
        "%-8s %d bytes per idle subscription%n",
        registry, (liveHeapBytes() - before) / IDLE_LISTENERS);
  }

  private void sample(boolean counts) {
    roundTripsPerSecond(LEAD_IN_MILLIS);
    double rate = roundTripsPerSecond(SAMPLE_MILLIS);
    if (counts) {
      rates.add(rate);
    }
  }

  private double roundTripsPerSecond(long millis) {
    long sentBefore = sent;
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < MILLISECONDS.toNanos(millis)) {
      String payload = Long.toString(sent++);
      caller.write(tx -> tx.publish("ping", payload));
      if (!receive(caller).equals(payload)) {
        throw new IllegalStateException("the wrong answer came to ping " + payload);
      }
    }
    return (sent - sentBefore) * 1e9 / (System.nanoTime() - startNanos);
  }

  private double medianRate() {
    return rates.stream().sorted().toList().get(rates.size() / 2);
  }

  private Session listening(String channel) {
    Session session = belfry.database("belfry").openSession();
    session.write(tx -> tx.listen(channel));
    return session;
  }

  private static void echo(Session session) {
    for (String next = receive(session); !next.equals(STOP); next = receive(session)) {
      String payload = next;
      session.write(tx -> tx.publish("pong", payload));
    }
  }

  private static String receive(Session session) {
    List<Notification> batch = session.listener().poll(PATIENCE);
    if (batch.size() != 1) {
      throw new IllegalStateException("expected one notification, but got " + batch);
    }
    return batch.get(0).payload();
  }

  private static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Override
  public void close() {
    try (belfry) {
      caller.write(tx -> tx.publish("ping", STOP));
      echoing.join();
    }
  }
}
