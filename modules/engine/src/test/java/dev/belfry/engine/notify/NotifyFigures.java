package dev.belfry.engine.notify;

import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Settings;
import dev.belfry.engine.slot.Plugins;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Measures the hub alone. Arguments: an empty directory, and {@code speed} or {@code spill}. */
public final class NotifyFigures implements AutoCloseable {
  private final NotifyHub hub;
  private final NotifySession sender;
  private final Listener listener;
  private long sent;
  private long received;

  private NotifyFigures(Path home, String registry) throws IOException {
    Plugins plugins = Plugins.of();
    ServiceLoader.load(QueuePlugin.class).forEach(plugins::add);
    ServiceLoader.load(RegistryPlugin.class).forEach(plugins::add);
    hub = new NotifyHub(
        Directory.of(home),
        Settings.defaults(),
        plugins,
        "paged",
        registry,
        ForkJoinPool.commonPool());
    sender = hub.openSession(0, 1, () -> {});
    listener = listen("busy");
  }

  public static void main(String[] args) throws IOException {
    Path home = Path.of(args[0]);
    if (args[1].equals("spill")) {
      try (NotifyFigures figures = new NotifyFigures(home, "channel")) {
        for (int i = 0; i < 1 << 18; i++) {
          figures.send(1, 8192);
        }
        System.out.printf("spilled %d MiB%n", bytesIn(home) >> 20);
        figures.receiveUpTo(1 << 18);
        ForkJoinPool.commonPool().awaitQuiescence(30, TimeUnit.SECONDS);
        System.out.printf("all arrived in order; %d bytes left on disk%n", bytesIn(home));
      }
      return;
    }
    try (NotifyFigures figures = new NotifyFigures(home, "channel")) {
      for (int round = 0; round < 4; round++) {
        System.out.printf(
            "per second: %.0f at 1 a commit, %.0f at 100%n",
            figures.stream(1), figures.stream(100));
      }
    }
    for (String registry : List.of("channel", "direct", "database")) {
      try (NotifyFigures figures = new NotifyFigures(home, registry)) {
        figures.compareWithIdle(registry);
      }
    }
  }

  private void compareWithIdle(String registry) {
    roundTrips();
    long heapBefore = heap();
    double alone = roundTrips();
    List<Listener> idle = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      idle.add(listen("idle" + i));
    }
    long bytesEach = (heap() - heapBefore) / idle.size();
    roundTrips();
    System.out.printf(
        "%s: %.0f round trips/s alone, %.0f with 100,000 idle of %d bytes%n",
        registry, alone, roundTrips(), bytesEach);
    idle.forEach(Listener::close);
  }

  private double roundTrips() {
    long start = System.nanoTime();
    long before = sent;
    while (System.nanoTime() - start < 500_000_000) {
      send(1, Long.BYTES);
      receiveUpTo(sent);
    }
    return (sent - before) * 1e9 / (System.nanoTime() - start);
  }

  private double stream(int perCommit) {
    int count = 2_000_000;
    long end = sent + count;
    long start = System.nanoTime();
    CompletableFuture<Void> reader =
        CompletableFuture.runAsync(() -> receiveUpTo(end), task -> new Thread(task).start());
    for (int i = 0; i < count; i += perCommit) {
      send(perCommit, Long.BYTES);
    }
    reader.join();
    return count * 1e9 / (System.nanoTime() - start);
  }

  private Listener listen(String channel) {
    NotifySession session = hub.openSession(1, 1, () -> {});
    hub.publish(Rig.prepare(session, tx -> tx.listen(channel)));
    return session.listener();
  }

  private void send(int count, int bytes) {
    StagedNotify tx = sender.stage();
    ByteBuffer payload = ByteBuffer.allocate(bytes);
    long first = sent;
    for (int i = 0; i < count; i++) {
      tx.publish("busy", payload.putLong(0, first + i).array());
    }
    sent = first + count;
    hub.publish(tx.prepare());
  }

  private void receiveUpTo(long end) {
    long next = received;
    while (next < end) {
      for (Notification notification : listener.poll(Duration.ofSeconds(10))) {
        if (ByteBuffer.wrap(notification.payloadBytes()).getLong() != next++) {
          throw new IllegalStateException("out of order at " + next);
        }
      }
    }
    received = next;
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long bytesIn(Path home) throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files
          .filter(Files::isRegularFile)
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  @Override
  public void close() {
    hub.close();
  }
}
