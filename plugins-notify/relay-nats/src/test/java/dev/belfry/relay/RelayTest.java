package dev.belfry.relay;

import static dev.belfry.relay.Node.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Retention;
import io.nats.client.Connection;
import io.nats.client.JetStreamManagement;
import io.nats.client.Nats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes and a real server. A last notification shows that no repeat came before it. */
@EnabledIfSystemProperty(named = "nats.server", matches = ".+")
class RelayTest {
  private static final Channel KEPT = Channel.of("kept");

  @TempDir
  Path folder;

  private NatsServer nats;
  private Node a;
  private Node b;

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

  @Test
  void plainChannelsOfAnyNameCrossInOrderWithoutEcho() {
    connectBoth();
    String channel = "x *.>é";
    List<String> payloads = IntStream.range(0, 3000).mapToObj(i -> "n" + i).toList();
    try (Listener atA = a.db.listen(channel);
        Listener atB = b.db.listen(channel)) {
      payloads.forEach(payload -> a.send(channel, payload));
      assertThat(take(atB, 3000)).isEqualTo(payloads);
      b.send(channel, "last");
      assertThat(take(atA, 3001)).startsWith(payloads.toArray(String[]::new)).endsWith("last");
    }
    assertThat(a.status("relay")).isEqualTo("up");
  }

  @Test
  void onlyTheChosenChannelsCrossInEitherDirection() {
    a.relayTo(nats.url(), "channels", "probe, shared.%");
    b.relayTo(nats.url());
    a.awaitHearing(b);
    b.awaitHearing(a);
    try (Listener atA = a.db.listen(ChannelPattern.of("shared%"));
        Listener atB = b.db.listen(ChannelPattern.of("shared%"))) {
      a.send("shared", "from a");
      a.send("shared.x", "crosses");
      assertThat(take(atB, 1)).containsExactly("crosses");
      b.send("shared", "from b");
      b.send("shared.y", "too");
      assertThat(take(atA, 3)).containsExactly("from a", "crosses", "too");
    }
  }

  @Test
  void theLargestPayloadCrossesThoughNatsWouldRefuseIt() {
    connectBoth();
    String largest = "x".repeat(Notification.MAX_PAYLOAD_BYTES);
    try (Listener plain = b.db.listen("plain");
        Listener kept = b.db.listenFrom("kept", 0)) {
      a.send("plain", largest);
      a.send("kept", largest, "last");
      assertThat(take(plain, 1)).containsExactly(largest);
      assertThat(take(kept, 2)).containsExactly(largest, "last");
    }
  }

  @Test
  void anOutageIsAGapForPlainChannelsAndNoneForRetainedOnes() throws IOException {
    connectBoth();
    try (Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
        Listener kept = b.db.listenFrom("kept", 0)) {
      a.send("kept", "before");
      nats.kill();
      a.awaitStatus("relay", "NATS is unreachable");
      a.send("plain", "lost");
      a.send("kept", "during", "during");
      a.awaitStatus("relay_dropped", "1");
      nats.start();
      a.send("kept", "after");

      assertThat(take(kept, 4)).containsExactly("before", "during", "during", "after");
      assertThat(take(gaps, 2))
          .containsExactly(
              "plain: this node was not connected",
              "plain: at least 1 notifications did not arrive");
      a.awaitStatus("relay", "up");
    }
  }

  @Test
  void whatWasSentButNotAcknowledgedArrivesOnce() {
    connectBoth();
    try (Listener atB = b.db.listenFrom("kept", 0)) {
      a.send("kept", "1", "2");
      assertThat(take(atB, 2)).containsExactly("1", "2");
      a.stopRelay();
      Bookmark sent = Bookmark.subscription("kept", "relay");
      a.db.write(tx -> tx.setPosition(sent, 1)); // as after a crash just before it was stored
      a.send("kept", "3");
      a.relayTo(nats.url());
      assertThat(take(atB, 1)).containsExactly("3");
      b.send("kept", "4");
      assertThat(take(a.db.listenFrom("kept", 0), 4)).containsExactly("1", "2", "3", "4");
    }
  }

  @Test
  void aRestoredNodeGetsItsOwnLaterNotificationsBackAndIsStillHeard() {
    connectBoth();
    try (Listener atB = b.db.listenFrom("kept", 0)) {
      a.send("kept", "1");
      assertThat(take(atB, 1)).containsExactly("1");
      a.belfry.management().backup(folder.resolve("backup"));
      a.send("kept", "2");
      assertThat(take(atB, 1)).containsExactly("2");
      a.close();

      a = new Node(folder.resolve("backup"));
      a.send("kept", "another 2");
      a.relayTo(nats.url());
      assertThat(take(atB, 1)).containsExactly("another 2");
      assertThat(take(a.db.listenFrom("kept", 0), 3)).containsExactly("1", "another 2", "2");
    }
  }

  @Test
  void aChannelThatIsDroppedAndCreatedAgainIsRelayedFromItsStart() {
    connectBoth();
    try (Listener atB = b.db.listenFrom("kept", 0)) {
      a.send("kept", "1", "2");
      assertThat(take(atB, 2)).containsExactly("1", "2");
      a.db.write(tx -> tx.drop(KEPT));
      a.db.createIfAbsent(KEPT);
      a.send("kept", "anew");
      assertThat(take(atB, 1)).containsExactly("anew");
    }
  }

  @Test
  void whatTheStreamHasDiscardedIsAGap() throws Exception {
    connectBoth();
    a.send("kept", "1");
    try (Listener atB = b.db.listenFrom("kept", 0);
        Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
        Connection operator = Nats.connect(nats.url())) {
      assertThat(take(atB, 1)).containsExactly("1");
      b.stopRelay();
      a.send("kept", "2");
      a.await(() ->
          a.db.read(tx -> tx.position(Bookmark.subscription("kept", "relay"))).orElse(0) == 2);
      JetStreamManagement streams = operator.jetStreamManagement();
      streams.purgeStream(streams.getStreamNames().get(0));
      a.send("kept", "3");
      b.relayTo(nats.url());
      assertThat(take(atB, 1)).containsExactly("3");
      assertThat(take(gaps, 1).get(0)).startsWith("retained: the stream no longer has");

      streams.deleteStream(streams.getStreamNames().get(0));
      a.send("kept", "4");
      assertThat(take(atB, 1)).containsExactly("4");
      assertThat(take(gaps, 1).get(0)).startsWith("retained: the stream has been replaced");
    }
  }

  @Test
  void whatRetentionTookBeforeItWasSentIsAGap() {
    Channel brief = Channel.of("brief").retain(Retention.parse("1s"));
    a.db.createIfAbsent(brief);
    connectBoth();
    try (Listener atB = b.db.listen("brief", Relay.GAP_CHANNEL)) {
      a.send("brief", "1");
      assertThat(take(atB, 1)).containsExactly("1");
      a.await(() ->
          a.db.read(tx -> tx.position(Bookmark.subscription("brief", "relay"))).orElse(0) == 1);
      a.stopRelay();
      a.send("brief", "2", "3");
      a.await(() -> a.db.read(tx -> tx.describeChannels().get(0, "first_position")) == null);
      a.relayTo(nats.url());
      assertThat(take(atB, 1).get(0)).startsWith("retained: retention took up to 2 ");
    }
  }

  private void connectBoth() {
    a.relayTo(nats.url());
    b.relayTo(nats.url());
    a.awaitHearing(b);
    b.awaitHearing(a);
  }
}
