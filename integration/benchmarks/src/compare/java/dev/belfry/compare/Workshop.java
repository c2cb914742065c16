package dev.belfry.compare;

import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** The files and processes of a run. None outlasts it, even if it is interrupted. */
final class Workshop implements Closeable {
  static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private static final int PATIENCE_MINUTES = 30;

  /** Linux may share the processors by session, which would favour whoever has its own. */
  private static final boolean HAS_SETSID = Stream.of(
          Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1))
      .anyMatch(folder -> Files.isExecutable(Path.of(folder, "setsid")));

  final Path directory;

  /** Of the user {@code belfry} on both servers. */
  final String password = UUID.randomUUID().toString();

  private final Closer leftovers = Closer.create();

  Workshop() throws IOException {
    Path temporary = Path.of(Objects.requireNonNullElse(System.getenv("TMPDIR"), "/tmp"));
    directory = Files.createTempDirectory(temporary, "belfry-compare");
    // PostgreSQL does not run as root, so another user may have to reach its files.
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    atClose(() -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  synchronized void atClose(Closeable leftover) {
    leftovers.register(leftover);
  }

  /** Starts a program in a session of its own, with both its outputs going to {@code log}. */
  Process start(List<String> command, Path log) throws IOException {
    List<String> words = new ArrayList<>(HAS_SETSID ? List.of("setsid") : List.of());
    words.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(Map.of(
            "PGUSER",
            "belfry",
            "PGDATABASE",
            "belfry",
            "PGPASSWORD",
            password,
            "BELFRY_PASSWORD",
            password));
    // The script has built everything, and a source that changes now must not start another build.
    builder.environment().put("BELFRY_BUILD", "never");
    Process process = builder.start();
    process.getOutputStream().close();
    return process;
  }

  /** Runs a program and returns its lines. Fails with the last of them if the program does. */
  List<String> run(List<String> command) throws IOException, InterruptedException {
    Path log = Files.createTempFile(directory, "output", ".log");
    Process process = start(command, log);
    atClose(() -> kill(process));
    if (!process.waitFor(PATIENCE_MINUTES, MINUTES)) {
      kill(process);
      throw new IOException("no end after " + PATIENCE_MINUTES + " minutes: " + tail(log));
    }
    if (process.exitValue() != 0) {
      throw new IOException(tail(log));
    }
    return Files.readAllLines(log);
  }

  static void kill(Process process) {
    process.destroyForcibly().onExit().join();
  }

  static String tail(Path log) throws IOException {
    List<String> lines = Files.readAllLines(log);
    return String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
  }

  @Override
  public synchronized void close() {
    try {
      leftovers.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
