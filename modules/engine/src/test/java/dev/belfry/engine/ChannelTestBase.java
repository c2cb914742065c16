package dev.belfry.engine;

import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The small steps that the tests of retained channels, feeds and patterns share. */
abstract class ChannelTestBase extends EngineTestBase {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  void send(String channel, String... payloads) {
    db.write(tx -> List.of(payloads).forEach(payload -> tx.publish(channel, payload)));
  }

  static List<Notification> drain(Listener listener) {
    List<Notification> all = new ArrayList<>();
    for (List<Notification> batch = listener.drain(1000);
        !batch.isEmpty();
        batch = listener.drain(1000)) {
      all.addAll(batch);
    }
    return all;
  }

  /** The payloads that are ready, each after its position if it has one. */
  static List<String> heard(Listener listener) {
    return drain(listener).stream()
        .map(each -> (each.position() == 0 ? "" : each.position() + " ") + each.payload())
        .toList();
  }

  List<String> replay(String channel, long position) {
    try (Listener listener = db.listenFrom(channel, position)) {
      return heard(listener);
    }
  }
}
