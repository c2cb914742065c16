package dev.belfry.pgwire;

import static dev.belfry.pgwire.DriverTest.rows;
import static dev.belfry.pgwire.DriverTest.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.belfry.api.Belfry;
import dev.belfry.pgwire.access.FirstUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Passwords, rights and TLS. */
class AccessTest {
  @TempDir
  Path directory;

  static void assertFails(String state, ThrowingCallable action) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo(state));
  }

  @Test
  void wrongPasswordAndUnknownUserLookAlike() {
    try (Served served = new Served(directory)) {
      for (String user : List.of("belfry", "nobody")) {
        assertThatThrownBy(() -> served.jdbc(user, "wrong", ""))
            .hasMessage("FATAL: password authentication failed for user \"" + user + "\"");
      }
      String missing = served.gateway.jdbcUrl() + "_missing";
      assertFails("28P01", () -> DriverManager.getConnection(missing, "belfry", "wrong"));
      assertFails("3D000", () -> DriverManager.getConnection(missing, "belfry", Served.PASSWORD));
    }
  }

  @Test
  void nothingIsAnsweredWithoutThePassword() throws IOException {
    try (Served served = new Served(directory)) {
      for (char type : "BCDEFHPQSdcf".toCharArray()) {
        try (Client client = served.stranger()) {
          client.send(0, Client.VERSION_3_0, "user", "belfry", "").read();
          assertThat(client.send(type, "SELECT 1").untilClosed()).containsExactly("E 08P01");
        }
      }
      try (Client client = served.stranger()) {
        client.send(0, Client.VERSION_3_0, "user", "belfry", "").authenticate("wrong");
        assertThat(client.untilClosed()).containsExactly("E 28P01");
      }
      try (Client client = served.stranger()) {
        assertThat(client.send('Q', "SELECT 1").untilClosed()).containsExactly("E 08P01");
      }
    }
  }

  @Test
  void requestSentRightAfterTheProofIsAnswered() throws IOException {
    try (Served served = new Served(directory);
        Client client = served.stranger()) {
      client.send(0, Client.VERSION_3_0, "user", "belfry", "").authenticate(Served.PASSWORD);
      client.send('Q', "SELECT 1").untilReady();
      assertThat(client.untilReady()).contains("D 1");
    }
  }

  @Test
  void usersComeAndGoAndOnlyVerifiersAreStored() throws Exception {
    try (Served served = new Served(directory);
        Connection administrator = served.jdbc()) {
      run(administrator, "CREATE USER ann PASSWORD 'first-p\u00e4ssword'");
      try (Connection ann = served.jdbc("ann", "first-p\u00e4ssword", "")) {
        assertFails("42501", () -> run(ann, "CREATE USER bob PASSWORD 'x'"));
        assertFails("42501", () -> run(ann, "ALTER SYSTEM SET belfry.queue = 'memory'"));
        run(ann, "ALTER USER ann PASSWORD 'second-password'");
      }
      assertFails("28P01", () -> served.jdbc("ann", "first-p\u00e4ssword", ""));
      served.jdbc("ann", "second-password", "").close();
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(Files.readString(file, ISO_8859_1).contains("second-password"))
              .isFalse();
        }
      }
      run(administrator, "DROP USER ann");
      assertFails("28P01", () -> served.jdbc("ann", "second-password", ""));
    }
  }

  @Test
  void generatedPasswordIsPrivateAndOutlivesARestart() throws Exception {
    try (Belfry belfry = Belfry.open(directory)) {
      FirstUser.ensure(belfry, null);
    }
    Path file = directory.resolve("belfry.password");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    try (Served served = new Served(directory)) {
      served.jdbc("belfry", Files.readString(file).strip(), "").close();
      assertFails("28P01", served::jdbc);
    }
  }

  @Test
  void tlsIsVerifiedBoundAndRequired(@TempDir Path keys) throws Exception {
    makeCertificate(keys);
    Path certificate = keys.resolve("certificate");
    try (Served served = new Served(
        directory,
        "tls_certificate=" + certificate,
        "tls_key=" + keys.resolve("key"),
        "tls_required=on")) {
      for (String binding : List.of("require", "disable")) {
        String options =
            "sslmode=verify-full&sslrootcert=" + certificate + "&channelBinding=" + binding;
        try (Connection connection = served.jdbc("belfry", Served.PASSWORD, options)) {
          assertThat(rows(connection, "SELECT * FROM generate_series(1, 50000) g"))
              .hasSize(50_000);
        }
      }
      assertFails("28000", () -> served.jdbc("belfry", Served.PASSWORD, "sslmode=disable"));
      try (Client client = served.stranger()) {
        byte[] startup = Client.message(0, Client.VERSION_3_0, "user", "belfry", "");
        client.socket.getOutputStream().write(Bytes.concat(Client.message(0, 80877103), startup));
        assertThat(client.untilClosed()).containsExactly("E 08P01");
      }
    }
  }

  @Test
  void badSettingsAndATakenPortAreNamed() {
    try (Served served = new Served(directory)) {
      assertThat(served.gateway.address().getAddress().isLoopbackAddress()).isTrue();
      assertThatThrownBy(() -> Gateway.start(served.belfry, Served.settings("tls_required=on")))
          .hasMessageContaining("belfry.tls_certificate");
      assertThatThrownBy(
              () -> Gateway.start(served.belfry, Served.settings("tls_certificate=a", "tls_key=b")))
          .hasMessageContaining("cannot use the certificate a");
      int port = served.gateway.port();
      assertThatThrownBy(() -> Gateway.start(served.belfry, Served.settings("port=" + port)))
          .hasMessageContaining("cannot listen on 127.0.0.1, port " + port);
    }
  }

  private static void makeCertificate(Path folder) throws Exception {
    Path store = folder.resolve("store");
    Process keytool = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-alias",
            "a",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-ext",
            "san=ip:127.0.0.1",
            "-storepass",
            "secret",
            "-keystore",
            store.toString())
        .start();
    assertThat(keytool.waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    writePem(
        folder.resolve("certificate"), "CERTIFICATE", keys.getCertificate("a").getEncoded());
    writePem(folder.resolve("key"), "PRIVATE KEY", keys.getKey("a", password).getEncoded());
  }

  private static void writePem(Path file, String label, byte[] bytes) throws IOException {
    Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label));
  }
}
