package dev.belfry.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One run of the checkout's {@code belfry} script, in a test's folder. Closing it kills it. */
final class Launch implements AutoCloseable {
  static final Path CHECKOUT = Path.of(System.getProperty("belfry.checkout")).normalize();
  static final Path BUNDLES = CHECKOUT.resolve("platform-launcher/target/home/bundles");

  /** How a run ended. */
  record Ended(int status, String out, String err) {
    /** The output of a run that must have gone well. */
    String success() {
      assertThat(err).isEmpty();
      assertThat(status).isZero();
      return out;
    }

    /** The one line of a run that must have failed. */
    String failure() {
      assertThat(status).as(out).isNotZero();
      assertThat(err).hasLineCount(1);
      return err;
    }
  }

  final Process process;
  private final BufferedReader out;
  private final Path err;

  Launch(Path folder, String... arguments) throws IOException {
    this(QuickStart.withSharedClasses(), folder, arguments);
  }

  Launch(String javaOptions, Path folder, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(CHECKOUT.resolve("belfry").toString()));
    command.addAll(List.of(arguments));
    err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(err.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("BELFRY_BUILD", "never");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Path temporary = Files.createDirectories(folder.resolve("tmp"));
    builder.environment().put("JAVA_OPTS", javaOptions + " -Djava.io.tmpdir=" + temporary);
    process = builder.start();
    out = process.inputReader(UTF_8);
  }

  /** Runs to the end, with no input. */
  static Ended run(Path folder, String... arguments) throws Exception {
    try (Launch launch = new Launch(folder, arguments)) {
      return launch.finish();
    }
  }

  /** Starts a server on free ports, and waits until it serves. */
  static Launch serve(Path folder, String data) throws IOException {
    Launch server =
        new Launch(folder, "--data", data, "--port", "0", "--console-port", "0", "serve");
    server.await("Belfry is serving");
    return server;
  }

  void type(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Reads up to the first line that holds a text, and returns that line. */
  String await(String text) throws IOException {
    for (String line; (line = out.readLine()) != null; ) {
      if (line.contains(text)) {
        return line;
      }
    }
    throw new AssertionError(
        "it ended without printing \"" + text + "\": " + Files.readString(err));
  }

  /** What standard error holds so far. */
  String errors() throws IOException {
    return Files.readString(err);
  }

  /** Waits until standard error holds a text. */
  void awaitError(String text) throws IOException, InterruptedException {
    while (!Files.readString(err).contains(text)) {
      assertThat(process.waitFor(20, TimeUnit.MILLISECONDS)).as("it has ended").isFalse();
    }
  }

  /** Ends the input, as Ctrl-D does, and waits. */
  Ended finish() throws Exception {
    process.getOutputStream().close();
    return awaitEnd();
  }

  /** Sends SIGTERM, and waits. */
  Ended terminate() throws Exception {
    process.toHandle().destroy();
    return awaitEnd();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private Ended awaitEnd() throws Exception {
    StringBuilder rest = new StringBuilder();
    out.lines().forEach(line -> rest.append(line).append('\n'));
    assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
    return new Ended(process.exitValue(), rest.toString(), Files.readString(err));
  }
}
