package dev.belfry.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real nats-server on loopback, which keeps its port and its files across kills. */
final class NatsServer implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("client connections on [\\d.]+:(\\d+)");

  private final Path configuration;
  private int port = -1;
  private Process process;

  NatsServer(Path folder, String options) throws IOException {
    configuration = Files.writeString(folder.resolve("nats.conf"), options);
    start();
  }

  static NatsServer withJetStream(Path folder, String options) throws IOException {
    return new NatsServer(
        folder, "jetstream { store_dir: \"%s\" }\n%s".formatted(folder.resolve("store"), options));
  }

  void start() throws IOException {
    process = new ProcessBuilder(
            System.getProperty("nats.server"),
            "-c",
            configuration.toString(),
            "-a",
            "127.0.0.1",
            "-p",
            Integer.toString(port))
        .redirectErrorStream(true)
        .start();
    BufferedReader log = process.inputReader();
    StringBuilder seen = new StringBuilder();
    while (seen.indexOf("Server is ready") < 0) {
      String line = log.readLine();
      assertThat(line).as("nats-server ended after: %s", seen).isNotNull();
      seen.append(line).append('\n');
    }
    Matcher listening = LISTENING.matcher(seen);
    assertThat(listening.find()).isTrue();
    port = Integer.parseInt(listening.group(1));
  }

  String authority() {
    return "127.0.0.1:" + port;
  }

  String url() {
    return "nats://" + authority();
  }

  /** Restarts, and keeps a copy of the streams. */
  void saveStore() throws IOException {
    kill();
    Path store = configuration.resolveSibling("store");
    try (Stream<Path> files = Files.walk(store)) {
      for (Path file : files.toList()) {
        Files.copy(file, configuration.resolveSibling("saved").resolve(store.relativize(file)));
      }
    }
    start();
  }

  /** Restarts from that copy, as after a power cut that took what had not been flushed. */
  void restoreStore() throws IOException {
    kill();
    Path store = configuration.resolveSibling("store");
    Files.move(store, configuration.resolveSibling("lost"));
    Files.move(configuration.resolveSibling("saved"), store);
    start();
  }

  /** Sends a signal, such as {@code STOP}. */
  void signal(String name) throws IOException {
    Process kill =
        new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid())).start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  void reload(String options) throws IOException {
    Files.writeString(configuration, options);
    signal("HUP");
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
