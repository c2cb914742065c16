package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Bundles of a server are replaced in turn, while a client writes. Every way in must come back. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class EveryBundleTest {
  /** The full-size run takes all. */
  private static final List<String> SAMPLE =
      List.of("dev.belfry.api", "dev.belfry.sql", "dev.belfry.shell", "dev.belfry.console");

  /** It must not be started. */
  private static final String LIBRARY_ONLY = "org.apache.felix.gogo.jline";

  @TempDir
  Path folder;

  private final AtomicLong acknowledged = new AtomicLong();
  private volatile boolean done;
  private volatile SQLException lastRefusal;

  @Test
  void eachIsUpdatedRefreshedStoppedAndStartedUnderLoad() throws Exception {
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (Server server = new Server(folder)) {
      server.run("belfry:sql 'CREATE TABLE t (id int8 PRIMARY KEY)'");
      List<String> all =
          ManualTest.matches("(?m)^ *[1-9]\\d*\\|.*\\|(\\S+) \\(", server.run("felix:lb -s"));
      assertThat(all).containsAll(SAMPLE);
      Future<?> load = thread.submit(() -> write(server));

      for (String bundle : Boolean.getBoolean("belfry.test.full") ? all : SAMPLE) {
        List<String> commands = new ArrayList<>(List.of("felix:update %s", "felix:refresh %s"));
        if (!bundle.equals(LIBRARY_ONLY)) {
          commands.add("felix:start %s; belfry:restart %<s");
        }
        for (String command : commands) {
          String step = command.formatted(bundle);
          server.send(step);
          awaitOrFail(
              "the console after " + step,
              () -> server.health().contains("\"health\":\"up\"")
                  && !server.health().matches(".*(down|degraded).*"));
          long before = acknowledged.get();
          try {
            awaitOrFail("a commit after " + step, () -> acknowledged.get() > before + 1);
          } catch (AssertionError late) {
            throw new AssertionError(
                "%s; the writer is %s, and last met %s%n%s"
                    .formatted(late.getMessage(), load, lastRefusal, server.launch.errors()),
                late);
          }
        }
        Browser admin = new Browser(server.console());
        awaitOrFail("Felix's pages after " + bundle, () -> hasPages(admin, server));
      }

      done = true;
      load.get();
      assertThat(server.run("index:scan t --count --max id"))
          .contains(acknowledged.get() + "," + acknowledged.get());
    } finally {
      done = true;
      thread.shutdown();
    }
  }

  private static boolean hasPages(Browser stranger, Server server) {
    try {
      return stranger
              .loggedIn("belfry", server.password())
              .get("/system/console/components")
              .status()
          == 200;
    } catch (IOException | UncheckedIOException | AssertionError notYet) {
      return false;
    }
  }

  /** Each id is sent until it is acknowledged, so none may be missing at the end. */
  private Void write(Server server) throws Exception {
    while (!done) {
      try (Connection client = server.connect();
          Statement sql = client.createStatement()) {
        while (!done) {
          sql.execute("INSERT INTO t VALUES (%d) ON CONFLICT DO NOTHING; NOTIFY t"
              .formatted(acknowledged.get() + 1));
          acknowledged.incrementAndGet();
          Thread.sleep(2);
        }
      } catch (SQLException whileSomethingIsAway) {
        lastRefusal = whileSomethingIsAway;
        Thread.sleep(50);
      }
    }
    return null;
  }
}
