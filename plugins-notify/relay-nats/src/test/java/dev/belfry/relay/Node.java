package dev.belfry.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** An engine and its relay, which a test may stop and start. */
final class Node implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  final Belfry belfry;
  final Database db;
  Duration flushTime = Relay.FLUSH_TIME;
  private Relay relay;

  Node(Path directory) {
    this(directory, Settings.defaults());
  }

  Node(Path directory, Settings settings) {
    belfry = Belfry.open(directory, settings);
    db = belfry.database("belfry");
  }

  /** {@code more} is keys without their {@code belfry.relay_}, and values. */
  Node relayTo(String url, String... more) {
    Settings settings = Settings.defaults().with("belfry.relay", url);
    for (int i = 0; i < more.length; i += 2) {
      settings = settings.with("belfry.relay_" + more[i], more[i + 1]);
    }
    relay = new Relay(belfry, settings, flushTime);
    return this;
  }

  /** Returns once it hears another node's plain channels. */
  void awaitHearing(Node other) {
    try (Listener probe = db.listen("probe")) {
      await(() -> {
        other.send("probe", "");
        return !probe.poll(Duration.ofMillis(50)).isEmpty();
      });
    }
  }

  void stopRelay() {
    if (relay != null) {
      relay.close();
    }
  }

  void send(String channel, String... payloads) {
    for (String payload : payloads) {
      db.write(tx -> tx.publish(channel, payload));
    }
  }

  String status(String name) {
    return belfry.management().status().rows().stream()
        .filter(row -> row.get(0).equals(name))
        .map(row -> row.get(1).toString())
        .findAny()
        .orElse("");
  }

  void awaitStatus(String name, String part) {
    await(() -> status(name).contains(part));
  }

  static List<String> take(Listener listener, int count) {
    List<String> payloads = new ArrayList<>();
    while (payloads.size() < count) {
      List<Notification> polled = listener.poll(count - payloads.size(), TIMEOUT);
      assertThat(polled).as("what follows %s", payloads).isNotEmpty();
      polled.forEach(each -> payloads.add(each.payload()));
    }
    return payloads;
  }

  void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline)
          .as(() -> "waiting, with the problem: " + status("relay_problem"))
          .isNegative();
      LockSupport.parkNanos(10_000_000);
    }
  }

  @Override
  public void close() {
    stopRelay();
    belfry.close();
  }
}
