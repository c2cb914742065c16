package dev.belfry.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A {@code belfry serve} on the default directory of a test's folder. Closing it is a kill -9. */
final class Server implements AutoCloseable {
  final Launch launch;

  private final Path folder;
  private final HttpClient http = HttpClient.newHttpClient();

  Server(Path folder) throws IOException {
    this.folder = folder;
    this.launch = Launch.serve(folder, "belfry-data");
  }

  Launch.Ended attach(String commands) throws Exception {
    return Launch.run(folder, "--format", "csv", "attach", "-c", commands);
  }

  /** All that commands which must succeed have printed, without CSV's quotes. */
  String run(String commands) throws Exception {
    Launch.Ended ended = attach(commands);
    assertThat(ended.status()).as(ended.err()).isZero();
    return (ended.out() + ended.err()).replace("\"", "");
  }

  /** Runs commands over the socket of {@code attach}, which spares starting a JVM for each. */
  void send(String commands) throws IOException {
    int hello = 0;
    int exit = 6;
    byte[] request = ("version=1\ncommands=" + commands).getBytes(UTF_8);
    Path socket = folder.resolve("belfry-data/belfry.shell/socket");
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      channel.write(ByteBuffer.allocate(5 + request.length)
          .put((byte) hello)
          .putInt(request.length)
          .put(request)
          .flip());
      DataInputStream frames = new DataInputStream(Channels.newInputStream(channel));
      StringBuilder printed = new StringBuilder(commands + ": ");
      while (frames.readByte() != exit) {
        printed.append(new String(frames.readNBytes(frames.readInt()), UTF_8));
      }
      frames.readInt();
      assertThat(frames.readInt()).as("%s", printed).isZero();
    }
  }

  /** Connects to wherever the gateway has last said that it listens. */
  Connection connect() throws IOException, SQLException {
    List<String> ports =
        ManualTest.matches("PostgreSQL clients on .*, port (\\d+)", launch.errors());
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + ports.get(ports.size() - 1)
            + "/belfry?sslmode=disable&loginTimeout=10",
        "belfry",
        password());
  }

  URI console() throws IOException {
    return URI.create(Browser.find("the console is at (\\S+)", launch.errors()));
  }

  String password() throws IOException {
    return Files.readString(folder.resolve("belfry-data/belfry.password")).strip();
  }

  /** The body of {@code /health}, or why there is none. */
  String health() {
    try {
      return http.send(
              HttpRequest.newBuilder(console().resolve("/health")).build(), BodyHandlers.ofString())
          .body();
    } catch (IOException | InterruptedException e) {
      return e.toString();
    }
  }

  @Override
  public void close() {
    launch.close();
  }
}
