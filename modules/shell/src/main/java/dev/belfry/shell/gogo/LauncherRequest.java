package dev.belfry.shell.gogo;

import static java.util.Objects.requireNonNull;

import dev.belfry.shell.gogo.Interpreter.Streams;
import dev.belfry.shell.output.Format;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * What the launcher asks for, in JDK types because it sees no others.
 *
 * @param parts has {@code in}, {@code out}, {@code err}, {@code terminal}, {@code data} and
 *     {@code format}. It may have {@code commands} and their {@code source}, and {@code sql}
 */
public record LauncherRequest(Map<String, Object> parts) {
  /** Standard error. */
  public PrintStream err() {
    return part("err", PrintStream.class);
  }

  /** The data directory. */
  public Path data() {
    return part("data", Path.class);
  }

  /** The process's streams. */
  public Streams streams() {
    return new Streams(
        part("in", InputStream.class),
        part("out", PrintStream.class),
        err(),
        part("terminal", Boolean.class));
  }

  /** What the shell is to do. */
  public ShellRequest shell() {
    return new ShellRequest(
        (String) parts.get("commands"),
        (String) parts.get("source"),
        Path.of("").toAbsolutePath(),
        Format.valueOf(part("format", String.class)),
        parts.containsKey("sql"));
  }

  private <T> T part(String key, Class<T> type) {
    return type.cast(requireNonNull(parts.get(key), key));
  }
}
