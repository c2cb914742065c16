package dev.belfry.benchmarks.soak;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.pgwire.Gateway;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs the soak. Its arguments are an empty directory and the minutes. */
public final class Soak {
  /** The gauges need a minute to settle, and then some samples. */
  private static final int MIN_MINUTES = 2;

  /** Small, so that caches fill early, and pages and notifications go to disk. */
  private static final Settings SETTINGS = Settings.of(Map.of(
      "belfry.cache_size", "2MB",
      "belfry.queue_cache_size", "256kB",
      "belfry.sort_memory", "1MB",
      "belfry.max_log_size", "16MB"));

  private Soak() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 2 || !args[1].matches("\\d{1,6}") || Long.parseLong(args[1]) < MIN_MINUTES) {
      System.err.println("soak: give a whole number of minutes, at least " + MIN_MINUTES);
      System.exit(2);
    }
    Logger.getLogger("").setLevel(Level.WARNING);
    Path work = Path.of(args[0]);
    String password = UUID.randomUUID().toString();
    try (Belfry belfry = Belfry.open(work.resolve("data"), SETTINGS);
        Gateway gateway = Gateway.start(belfry, password)) {
      Wire wire = () -> DriverManager.getConnection(gateway.jdbcUrl(), "belfry", password);
      run(belfry, wire, work, MINUTES.toNanos(Long.parseLong(args[1])));
    }
  }

  private static void run(Belfry belfry, Wire wire, Path work, long lengthNanos) throws Exception {
    Ledger ledger = new Ledger(belfry.database("belfry"));
    Crew receivers = new Crew();
    Crew workers = new Crew();
    Senders senders = new Senders(ledger, wire);
    Receivers heard = new Receivers(ledger, wire, receivers);
    senders.start(workers);
    new Visitors(ledger, wire).start(workers);

    Operator operator = new Operator(belfry, senders, work.resolve("backup"));
    Gauges gauges = new Gauges(work.resolve("data"));
    long startNanos = System.nanoTime();
    for (double done = 0; done < 1; ) {
      // A swap starts a plugin afresh, and so would hide a leak inside it.
      operator.makeRound(/* swapping= */ done < 0.75);
      receivers.awaitProgress();
      workers.awaitProgress();
      long elapsedNanos = System.nanoTime() - startNanos;
      done = (double) elapsedNanos / lengthNanos;
      gauges.sample(Duration.ofNanos(elapsedNanos), done);
    }

    workers.stop();
    receivers.await("the last notifications", () -> heard.hasAllOf(senders));
    receivers.stop();
    heard.checkAgainst(senders);
    ledger.checkBalances();
    System.out.printf(
        "Nothing was lost.%nSteps: %s%n       %s%n       %s%n", workers, receivers, operator);
    gauges.checkFlat();
  }
}
