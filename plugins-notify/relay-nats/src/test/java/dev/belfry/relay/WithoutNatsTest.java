package dev.belfry.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WithoutNatsTest {
  @TempDir
  Path folder;

  @AutoClose
  final RefusingPort refusing = new RefusingPort();

  @ParameterizedTest
  @CsvSource({
    "http://me:hush@SERVER, channels, %, belfry.relay:",
    "nats://me:hush hush@SERVER, channels, %, belfry.relay:",
    "nats://SERVER, channels, %.orders, belfry.relay_channels",
    "nats://SERVER, databases, ' ', belfry.relay_databases",
    "nats://SERVER, retention, soon, belfry.relay_retention",
    "nats://SERVER, credentials, no-such-file, belfry.relay_credentials",
    "nats://SERVER, tls_ca, no-such-file, belfry.relay_tls_ca",
    "nats://SERVER, tls_key, key.pem, belfry.relay_tls_certificate"
  })
  void aBadSettingIsRefusedByName(String url, String key, String value, String named) {
    try (Node node = new Node(folder)) {
      assertThatThrownBy(
              () -> node.relayTo(url.replace("SERVER", refusing.authority()), key, value))
          .isInstanceOf(BelfryException.class)
          .hasMessageContaining(named)
          .hasMessageNotContaining("hush");
      assertThat(node.status("relay")).isEmpty();
    }
  }

  @Test
  void aRelayClosesEvenAfterItsEngine() {
    Node node = new Node(folder).relayTo("nats://" + refusing.authority());
    node.belfry.close();
    node.stopRelay();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("belfry-relay"));
  }

  @Test
  void aServerThatNeverAnswersShowsInHealthWhileCommitsGoOn() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Node node = new Node(folder).relayTo("nats://me:hush@127.0.0.1:" + silent.getLocalPort());
        Listener listener = node.db.listen("plain", "kept")) {
      node.db.createIfAbsent(Channel.of("kept"));
      node.send("plain", "a");
      node.send("kept", "b");

      assertThat(Node.take(listener, 2)).containsExactly("a", "b");
      assertThat(node.status("relay")).contains("degraded", "NATS is unreachable");
      node.awaitStatus("relay_dropped", "1");
      assertThat(node.belfry.management().status().toString()).doesNotContain("hush");
    }
  }
}
