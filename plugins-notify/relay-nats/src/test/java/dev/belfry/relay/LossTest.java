package dev.belfry.relay;

import static dev.belfry.relay.Node.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.Listener;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NATS forgets what it has acknowledged, or a node what it has not sent. */
@EnabledIfSystemProperty(named = "nats.server", matches = ".+")
class LossTest extends TwoNodes {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatTheStreamLostIsSentAgainUnasked(boolean senderRestarts) throws IOException {
    connectBoth();
    try (Listener atB = b.db.listenFrom("kept", 0)) {
      a.send("kept", "1");
      assertThat(take(atB, 1)).containsExactly("1");
      b.stopRelay();
      nats.saveStore();
      for (int position = 2; position <= 4; position++) {
        a.send("kept", Integer.toString(position));
        awaitSent("kept", position);
        if (senderRestarts) {
          a.stopRelay();
          a.relayTo(nats.url());
        }
      }
      nats.restoreStore();
      Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
      b.relayTo(nats.url());
      assertThat(take(atB, 3)).containsExactly("2", "3", "4");
      a.send("kept", "last");
      assertThat(take(atB, 1)).containsExactly("last");
      assertThat(gaps.drain(9)).noneMatch(gap -> gap.payload().startsWith("retained"));
    }
  }

  @Test
  void whatIsSentAgainAfterRestartsReachesNobodyTwice() throws IOException {
    connectBoth();
    nats.saveStore();
    try (Listener atB = b.db.listenFrom("kept", 0);
        Listener atA = a.db.listenFrom("kept", 0)) {
      for (int position = 1; position <= 3; position++) {
        a.send("kept", Integer.toString(position));
        assertThat(take(atB, 1)).containsExactly(Integer.toString(position));
        awaitSent("kept", position);
        a.stopRelay();
        a.relayTo(nats.url());
      }
      nats.restoreStore();
      a.send("kept", "next");
      assertThat(take(atB, 1)).containsExactly("next");
      b.send("kept", "last");
      assertThat(take(atA, 5)).containsExactly("1", "2", "3", "next", "last");
    }
  }

  @Test
  void whatTheStreamLostAfterItCountedAsFlushedIsAGap() throws IOException {
    a.flushTime = Duration.ZERO;
    connectBoth();
    try (Listener atB = b.db.listenFrom("kept", 0)) {
      a.send("kept", "1");
      assertThat(take(atB, 1)).containsExactly("1");
      b.stopRelay();
      nats.saveStore();
      a.stopRelay();
      a.relayTo(nats.url()).send("kept", "lost");
      a.await(() ->
          a.db.read(tx -> tx.position(Bookmark.external("relay.flushed.kept"))).orElse(0) == 2);
      a.stopRelay();
      nats.restoreStore();
      a.relayTo(nats.url());
      Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
      b.relayTo(nats.url());
      assertThat(take(gaps, 1).get(0)).endsWith("notifications of a sender did not arrive");
      a.send("kept", "last");
      assertThat(take(atB, 1)).containsExactly("last");
      assertThat(a.db.read(tx -> tx.describeBookmarks().rows()).stream()
              .filter(row -> row.get(1).toString().startsWith("relay.start.")))
          .as("the sender ids that are still kept")
          .hasSizeLessThan(3);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatADroppedChannelHadNotSentIsAGap(boolean createdAgain) {
    connectBoth();
    a.send("kept", "1");
    awaitSent("kept", 1);
    a.stopRelay();
    a.send("kept", "unsent");
    a.db.write(tx -> tx.drop(KEPT));
    if (createdAgain) {
      a.db.createIfAbsent(KEPT);
    }
    Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
    a.relayTo(nats.url());
    assertThat(take(gaps, 1).get(0)).startsWith("retained: a channel was dropped");
  }

  @Test
  void aChannelThatComesAndGoesAtOnceIsAGap() {
    connectBoth();
    Channel brief = Channel.of("brief");
    Listener gaps = b.db.listen(Relay.GAP_CHANNEL);
    a.db.createIfAbsent(brief);
    a.send("brief", "unsent");
    a.db.write(tx -> tx.drop(brief));
    assertThat(take(gaps, 1).get(0)).startsWith("retained: a channel was dropped");
  }
}
