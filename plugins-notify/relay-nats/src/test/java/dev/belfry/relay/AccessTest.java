package dev.belfry.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Channel;
import io.nats.client.NKey;
import io.nats.client.support.JwtUtils;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins and TLS, against a real server. */
@EnabledIfSystemProperty(named = "nats.server", matches = ".+")
class AccessTest {
  @TempDir
  Path folder;

  @Test
  void aPasswordComesFromTheUrlOrAFile() throws Exception {
    try (NatsServer nats = new NatsServer(folder, "authorization { user: me, password: hush }")) {
      assertConnects("nats://me:hush@" + nats.authority());
      assertConnects(nats.url(), "credentials", file("me:hush\n"));
      assertRefused("Authorization Violation", "nats://me:wrong@" + nats.authority());
    }
  }

  @Test
  void aTokenComesFromAFile() throws Exception {
    try (NatsServer nats = new NatsServer(folder, "authorization { token: hush }")) {
      assertConnects(nats.url(), "credentials", file("hush"));
    }
  }

  @Test
  void aKeyComesFromAFile() throws Exception {
    NKey key = NKey.createUser(null);
    String users =
        "authorization { users: [{ nkey: %s }] }".formatted(new String(key.getPublicKey()));
    try (NatsServer nats = new NatsServer(folder, users)) {
      assertConnects(nats.url(), "credentials", file(new String(key.getSeed())));
      assertRefused(
          "Authorization Violation",
          nats.url(),
          "credentials",
          file(new String(NKey.createUser(null).getSeed())));
    }
  }

  @Test
  void aJwtComesFromACredentialsFile() throws Exception {
    NKey operator = NKey.createOperator(null);
    NKey account = NKey.createAccount(null);
    String limits = "\"subs\": -1, \"data\": -1, \"payload\": -1";
    String options = "operator: '%s'\nresolver: MEMORY\nresolver_preload: { %s: '%s' }"
        .formatted(
            jwt(operator, operator, "\"type\": \"operator\""),
            new String(account.getPublicKey()),
            jwt(
                operator,
                account,
                "\"type\": \"account\", \"limits\": {\"conn\": -1, %s}".formatted(limits)));
    NKey user = NKey.createUser(null);
    String userJwt = jwt(account, user, "\"type\": \"user\", " + limits);
    String credentials = credentials(userJwt, user);
    try (NatsServer nats = new NatsServer(folder, options);
        Node a = new Node(folder.resolve("a")).relayTo(nats.url(), "credentials", credentials);
        Node b = new Node(folder.resolve("b")).relayTo(nats.url(), "credentials", credentials)) {
      b.awaitHearing(a);
      assertRefused(
          "Authorization Violation",
          nats.url(),
          "credentials",
          credentials(userJwt, NKey.createUser(null)));
    }
  }

  @Test
  void tlsChecksTheAuthorityAndTheNameAndPresentsACertificate() throws Exception {
    String server = certificate("server");
    String client = certificate("client");
    String options = "tls { cert_file: '%s', key_file: '%1$s.key', ca_file: '%s', verify: true }"
        .formatted(server, client);
    try (NatsServer nats = new NatsServer(folder, options)) {
      String byAddress = "tls://" + nats.authority();
      String byName = byAddress.replace("127.0.0.1", "localhost");
      assertConnects(
          byName, "tls_ca", server, "tls_certificate", client, "tls_key", client + ".key");
      String edited = file(
          "\uFEFF" + Files.readString(Path.of(client + ".key")).indent(2).replace("\n", "\r\n"));
      assertConnects(byName, "tls_ca", server, "tls_certificate", client, "tls_key", edited);
      assertRefused(
          "No subject alternative names",
          byAddress,
          "tls_ca",
          server,
          "tls_certificate",
          client,
          "tls_key",
          client + ".key");
      assertRefused("unable to find valid certification path", byName);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"publish", "subscribe"})
  void aDeniedSubjectShowsInHealthUntilItIsAllowed(String action) throws Exception {
    String users = "authorization { users: [{ user: me, password: hush, permissions: { %s } }] }";
    String denying = users.formatted(action + ": { deny: 'belfry.plain.*' }");
    try (NatsServer nats = new NatsServer(folder, denying);
        Node a = new Node(folder.resolve("a")).relayTo("nats://me:hush@" + nats.authority());
        Node b = new Node(folder.resolve("b")).relayTo("nats://me:hush@" + nats.authority())) {
      a.awaitStatus("relay_problem", "Permissions Violation");
      assertThat(a.status("relay")).contains("degraded");
      nats.reload(users.formatted(action + ": { allow: '>' }"));
      a.awaitHearing(b);
      a.awaitStatus("relay", "up");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withoutJetStreamOnlyRetainedChannelsAreAProblem(boolean otherAccountsHaveIt)
      throws Exception {
    String accounts = """
        accounts {
          ours { users: [{ user: me, password: hush }] }
          theirs { jetstream: enabled, users: [{ user: you, password: hush }] }
        }
        no_auth_user: me
        """;
    try (NatsServer nats = otherAccountsHaveIt
            ? NatsServer.withJetStream(folder, accounts)
            : new NatsServer(folder, "");
        Node node = new Node(folder.resolve("data")).relayTo(nats.url())) {
      node.awaitStatus("relay", "up");
      node.db.createIfAbsent(Channel.of("kept"));
      node.awaitStatus("relay_problem", "need JetStream");
      assertThat(node.status("relay")).contains("degraded");
      node.db.write(tx -> tx.drop(Channel.of("kept")));
      node.awaitStatus("relay", "up");
    }
  }

  private void assertConnects(String url, String... settings) {
    try (Node node = new Node(folder.resolve("data")).relayTo(url, settings)) {
      node.awaitStatus("relay_connected", "true");
    }
  }

  private void assertRefused(String reason, String url, String... settings) {
    try (Node node = new Node(folder.resolve("data")).relayTo(url, settings)) {
      node.awaitStatus("relay_problem", reason);
      assertThat(node.status("relay_connected")).isEqualTo("false");
    }
  }

  private static String jwt(NKey issuer, NKey subject, String claims) throws Exception {
    return JwtUtils.issueJWT(
        issuer,
        new String(subject.getPublicKey()),
        "test",
        null,
        JwtUtils.currentTimeSeconds(),
        new String(issuer.getPublicKey()),
        () -> "{\"version\": 2, %s}".formatted(claims));
  }

  private String credentials(String jwt, NKey key) throws Exception {
    return file(String.format(JwtUtils.NATS_USER_JWT_FORMAT, jwt, new String(key.getSeed())));
  }

  private String file(String text) throws Exception {
    return Files.writeString(Files.createTempFile(folder, "login", ""), text).toString();
  }

  /** A self-signed certificate for localhost, beside its key. */
  private String certificate(String name) throws Exception {
    String path = folder.resolve(name).toString();
    List<String> command = new ArrayList<>(
        List.of("openssl req -x509 -newkey rsa:2048 -nodes -addext subjectAltName=DNS:localhost"
            .split(" ", -1)));
    command.addAll(List.of("-subj", "/CN=" + name, "-out", path, "-keyout", path + ".key"));
    assertThat(new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor())
        .isZero();
    return path;
  }
}
