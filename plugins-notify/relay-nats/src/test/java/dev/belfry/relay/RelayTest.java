package dev.belfry.relay;

import static dev.belfry.relay.Node.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Column;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Retention;
import dev.belfry.api.Settings;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import io.nats.client.Connection;
import io.nats.client.JetStreamManagement;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What crosses between two nodes, and what is signalled. */
@EnabledIfSystemProperty(named = "nats.server", matches = ".+")
class RelayTest extends TwoNodes {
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
      // In one batch, so that what is sent again has another message id.
      a.db.write(tx -> List.of("1", "2").forEach(payload -> tx.publish("kept", payload)));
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
      awaitSent("kept", 2);
      JetStreamManagement streams = operator.jetStreamManagement();
      streams.purgeStream(streams.getStreamNames().get(0));
      a.send("kept", "3");
      b.relayTo(nats.url());
      assertThat(take(atB, 1)).containsExactly("3");
      assertThat(take(gaps, 2))
          .containsExactly(
              "retained: the stream no longer has what this node had not read",
              "retained: up to 1 notifications of a sender did not arrive");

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
      awaitSent("brief", 1);
      a.stopRelay();
      a.send("brief", "2", "3");
      a.await(() -> a.db.read(tx -> tx.describeChannels().get(0, "first_position")) == null);
      a.relayTo(nats.url());
      assertThat(take(atB, 1).get(0)).startsWith("retained: retention took up to 2 ");
    }
  }

  @Test
  void aStreamThatLostItsEndAndGrewAgainIsReadAnew() throws IOException {
    connectBoth();
    try (Listener atB = b.db.listenFrom("kept", 0)) {
      a.send("kept", "1");
      assertThat(take(atB, 1)).containsExactly("1");
      awaitSent("kept", 1);
      nats.saveStore();
      a.send("kept", "2");
      assertThat(take(atB, 1)).containsExactly("2");
      awaitSent("kept", 2);
      b.stopRelay();
      nats.restoreStore();
      a.send("kept", "3");
      awaitSent("kept", 3);
      a.send("kept", "4");
      Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
      b.relayTo(nats.url());
      assertThat(take(atB, 2)).containsExactly("3", "4");
      assertThat(take(gaps, 1).get(0)).contains("lost its end");
    }
  }

  @Test
  void whatTheStreamDiscardedBeforeANodeJoinedIsNoGap() throws Exception {
    a.relayTo(nats.url()).send("kept", "1");
    awaitSent("kept", 1);
    try (Listener atB = b.db.listen("kept", Relay.GAP_CHANNEL);
        Connection operator = Nats.connect(nats.url())) {
      JetStreamManagement streams = operator.jetStreamManagement();
      streams.purgeStream(streams.getStreamNames().get(0));
      a.send("kept", "2");
      b.relayTo(nats.url());
      assertThat(take(atB, 1)).containsExactly("2");
    }
  }

  @Test
  void whatRetentionTookBeforeTheRelayNoticedItsChannelIsAGap() {
    connectBoth();
    Bookmark sent = Bookmark.subscription("kept", "relay");
    a.send("kept", "1");
    awaitSent("kept", 1);
    try (Listener atB = b.db.listen("brief", Relay.GAP_CHANNEL)) {
      try (WriteTransaction obstacle = a.db.beginWrite(Isolation.READ_COMMITTED)) {
        obstacle.setPosition(sent, 1);
        Listener kept = b.db.listenFrom("kept", 0);
        a.send("kept", "2");
        assertThat(take(kept, 2)).containsExactly("1", "2");
        a.db.createIfAbsent(Channel.of("brief").retain(Retention.parse("1ms")));
        a.send("brief", "gone");
        a.await(() -> a.db.read(tx -> tx.describeChannels().get(0, "first_position")) == null);
      }
      assertThat(take(atB, 1).get(0)).startsWith("retained: retention took up to 1 ");
    }
  }

  @Test
  void aGapIsCountedOnlyOnceItsSignalHasCommitted() throws Exception {
    connectBoth();
    a.send("kept", "1");
    assertThat(take(b.db.listenFrom("kept", 0), 1)).containsExactly("1");
    b.close();
    b = new Node(
        folder.resolve("b"), Settings.defaults().with("belfry.notify_transaction_size", "2MB"));
    try (Connection operator = Nats.connect(nats.url())) {
      JetStreamManagement streams = operator.jetStreamManagement();
      String subject =
          streams.getStreams().get(0).getConfiguration().getSubjects().get(0);
      operator.jetStream().publish(subject, new byte[1]);
      Batch.Entry large = new Batch.Entry(1, "kept", new byte[Notification.MAX_PAYLOAD_BYTES]);
      Batch tooLarge = new Batch(1, 0, 1, 1, 0, List.of(large, large, large));
      for (BatchParts.Part part : BatchParts.of(tooLarge, operator)) {
        operator.jetStream().publish(subject, part.bytes());
      }
    }
    Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
    b.relayTo(nats.url());
    b.awaitStatus("relay_problem", "notify_transaction_size");
    assertThat(b.status("relay_gaps")).isEqualTo("1");
    assertThat(gaps.drain(9)).hasSize(1);
  }

  @Test
  void aNodeThatStopsSaysSoAndOneThatVanishesIsAGap() throws Exception {
    try (Connection operator = Nats.connect(nats.url())) {
      Subscription plain = operator.subscribe("belfry.plain.*");
      connectBoth();
      a.stopRelay();
      b.stopRelay(); // so that the messages come to an end
      Message message;
      do {
        message = plain.nextMessage(Duration.ofSeconds(30));
      } while (!new BatchParts().add(message.getData(), 0).orElseThrow().isLast());

      b.relayTo(nats.url());
      a.relayTo(nats.url());
      b.awaitHearing(a);
      Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
      Batch heartbeat = new Batch(1, 0, 0, 0, 0, List.of());
      operator.publish(
          message.getSubject(), BatchParts.of(heartbeat, operator).get(0).bytes());
      assertThat(take(gaps, 1)).containsExactly("plain: another node has fallen silent");
    }
  }

  @Test
  void anotherNodesFeedStaysOutOfTheFeedOfThatName() {
    Table table = Table.builder("t").columns(List.of(Column.of("v", Type.TEXT))).build();
    for (Node node : List.of(a, b)) {
      node.db.write(tx -> {
        tx.create(table);
        tx.create(Channel.feed("changes", table));
      });
    }
    connectBoth();
    try (Listener own = b.db.listenFrom("changes", 0);
        Listener others = b.db.listen("remote.changes", "changes")) {
      a.db.write(tx -> tx.insert(table.row().set(0, "from a").build()));
      assertThat(others.poll(Duration.ofSeconds(30))).singleElement().satisfies(event -> {
        assertThat(event.channel()).isEqualTo("remote.changes");
        assertThat(event.payload()).contains("from a");
      });
      b.db.write(tx -> tx.insert(table.row().set(0, "from b").build()));
      assertThat(take(own, 1).get(0)).contains("from b");
    }
  }

  @Test
  void aPauseOfTheServerUnderSeveralBusyDatabasesKeepsTheConnection() throws IOException {
    List<String> names = List.of("one", "two", "three", "four");
    names.forEach(a.belfry::createDatabase);
    a.relayTo(nats.url(), "databases", String.join(",", names)).awaitStatus("relay", "up");
    nats.signal("STOP");
    for (int i = 0; i < 6; i++) {
      byte[] payload = new byte[Notification.MAX_PAYLOAD_BYTES];
      names.forEach(name -> a.belfry.database(name).write(tx -> tx.publish("plain", payload)));
    }
    a.await(() -> !a.status("relay_dropped").equals("0"));
    assertThat(a.status("relay_connected")).isEqualTo("true");

    a.awaitStatus("relay", "NATS is unreachable");
    nats.signal("CONT");
    a.awaitStatus("relay", "up");
  }
}
