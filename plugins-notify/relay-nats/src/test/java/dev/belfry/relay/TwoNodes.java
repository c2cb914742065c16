package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes and a real server. A last notification shows that no repeat came before it. */
abstract class TwoNodes {
  static final Channel KEPT = Channel.of("kept");

  @TempDir
  Path folder;

  NatsServer nats;
  Node a;
  Node b;

  @BeforeEach
  void start() throws IOException {
    nats = NatsServer.withJetStream(folder, "");
    a = new Node(folder.resolve("a"));
    b = new Node(folder.resolve("b"));
    a.db.createIfAbsent(KEPT);
    b.db.createIfAbsent(KEPT);
  }

  @AfterEach
  void stop() {
    a.close();
    b.close();
    nats.close();
  }

  void awaitSent(String channel, long position) {
    Bookmark sent = Bookmark.subscription(channel, "relay");
    a.await(() -> a.db.read(tx -> tx.position(sent)).orElse(0) == position);
  }

  void connectBoth() {
    a.relayTo(nats.url());
    b.relayTo(nats.url());
    a.awaitHearing(b);
    b.awaitHearing(a);
  }
}
