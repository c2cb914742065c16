package dev.belfry.launcher;

import java.io.PrintStream;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;

/** Prints each log record as one line. SLF4J reaches it through {@code java.util.logging}. */
final class LogLines extends Handler {
  private static final boolean DEBUG = Boolean.getBoolean("belfry.debug");
  private static final String OPEN_FAILURES = "dev.belfry.engine.osgi.open";

  /** They report each step of their start. Held here, since an unused logger forgets its level. */
  private static final List<Logger> CHATTY = Stream.of(
          "org.eclipse.jetty",
          "org.apache.felix.http",
          "org.apache.felix.webconsole",
          "org.apache.ratis")
      .map(Logger::getLogger)
      .toList();

  private static final int KEPT_LINES = 1000;

  /** Guarded by this. */
  private final Deque<String> recent = new ArrayDeque<>();

  private final SimpleFormatter messages = new SimpleFormatter();
  private final PrintStream err;
  private final boolean server;
  private volatile boolean opening;

  private LogLines(PrintStream err, boolean server) {
    this.err = err;
    this.server = server;
  }

  /** Takes over logging, unless the user has configured it. */
  static LogLines install(PrintStream err, boolean server) {
    LogLines lines = new LogLines(err, server);
    if (System.getProperty("java.util.logging.config.file") == null) {
      LogManager.getLogManager().reset();
      Logger root = Logger.getLogger("");
      root.setLevel(server || DEBUG ? Level.INFO : Level.WARNING);
      root.addHandler(lines);
      CHATTY.forEach(logger -> logger.setLevel(DEBUG ? Level.INFO : Level.WARNING));
    }
    return lines;
  }

  /** Runs the first open, whose failure the launcher prints itself. */
  void withoutOpenFailures(Runnable open) {
    opening = !DEBUG;
    open.run();
    opening = false;
  }

  @Override
  public void publish(LogRecord record) {
    if (opening && OPEN_FAILURES.equals(record.getLoggerName())) {
      return;
    }
    Throwable thrown = record.getThrown();
    String text = messages.formatMessage(record) + (thrown == null ? "" : ": " + thrown);
    String level = record.getLevel().equals(Level.SEVERE)
        ? "error"
        : record.getLevel().getName().toLowerCase(Locale.ROOT);
    String line = level + ": " + text.replaceAll("\\p{Cc}", " ");
    String timed = record.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + line;
    err.println(server ? timed : "belfry: " + line);
    keep(timed);
    if (DEBUG && thrown != null) {
      thrown.printStackTrace(err);
    }
  }

  /** The latest lines, for {@code felix:log}. */
  synchronized List<String> recent() {
    return List.copyOf(recent);
  }

  private synchronized void keep(String line) {
    if (recent.size() == KEPT_LINES) {
      recent.remove();
    }
    recent.add(line);
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    flush();
  }
}
