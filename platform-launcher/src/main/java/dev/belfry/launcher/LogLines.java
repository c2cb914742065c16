package dev.belfry.launcher;

import java.io.PrintStream;
import java.time.temporal.ChronoUnit;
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
          "org.eclipse.jetty", "org.apache.felix.http", "org.apache.felix.webconsole")
      .map(Logger::getLogger)
      .toList();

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
    err.printf(
        "%s %s: %s%n",
        server ? record.getInstant().truncatedTo(ChronoUnit.MILLIS) : "belfry:",
        record.getLevel().equals(Level.SEVERE)
            ? "error"
            : record.getLevel().getName().toLowerCase(Locale.ROOT),
        text.replaceAll("\\p{Cc}", " "));
    if (DEBUG && thrown != null) {
      thrown.printStackTrace(err);
    }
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
