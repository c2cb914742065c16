package dev.belfry.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A crowd that waits for one row. {@code -Dbelfry.lock.waiters=4000} shows what it costs others.
 */
class LockCrowdTest {
  private static final int WAITERS = Integer.getInteger("belfry.lock.waiters", 50);
  private static final int QUIET_ROUNDS = WAITERS;

  @TempDir
  Path directory;

  private int commits;

  @Test
  void bystanderIsServedWhileTheCrowdArrivesWaitsAndDrains() throws Exception {
    List<Client> crowd = new ArrayList<>();
    try (Served served = new Served(directory);
        Client holder = served.client();
        Client bystander = served.client()) {
      holder.query("CREATE TABLE hot (id int PRIMARY KEY, n int); INSERT INTO hot VALUES (1, 0)");
      holder.query("CREATE TABLE other (id int PRIMARY KEY)");
      while (crowd.size() < WAITERS) {
        crowd.add(served.client());
      }
      probe(bystander, "warming up", () -> null);
      probe(bystander, "alone", () -> null);
      holder.query("BEGIN; UPDATE hot SET n = n + 1");

      probe(bystander, "arriving", () -> {
        for (Client waiter : crowd) {
          waiter.send('Q', "UPDATE hot SET n = n + 1 WHERE id = 1");
        }
        served.awaitBlocked(WAITERS);
        return null;
      });
      probe(bystander, "waiting", () -> null);
      probe(bystander, "draining", () -> {
        holder.query("COMMIT");
        for (Client waiter : crowd) {
          waiter.untilReady();
        }
        return null;
      });

      assertThat(holder.query("SELECT n FROM hot").toString()).contains("" + (WAITERS + 1));
      assertThat(holder.query("SELECT count(*) FROM other").toString()).contains("" + commits);
    } finally {
      for (Client waiter : crowd) {
        waiter.close();
      }
    }
  }

  /** Queries and commits for as long as {@code phase} runs, or for a while if it ends at once. */
  private void probe(Client bystander, String name, Callable<?> phase) throws Exception {
    FutureTask<?> running = new FutureTask<>(phase);
    boolean quiet = !name.equals("arriving") && !name.equals("draining");
    new Thread(running).start();
    List<Long> selects = new ArrayList<>();
    List<Long> inserts = new ArrayList<>();
    do {
      selects.add(microsOf(bystander, "SELECT 1"));
      inserts.add(microsOf(bystander, "INSERT INTO other VALUES (" + ++commits + ")"));
    } while (quiet ? selects.size() < QUIET_ROUNDS : !running.isDone());
    running.get();
    if (Integer.getInteger("belfry.lock.waiters") != null) {
      System.out.printf(
          "%-10s SELECT 1: %s, commit: %s%n", name, summary(selects), summary(inserts));
    }
  }

  private static long microsOf(Client client, String sql) throws IOException {
    long start = System.nanoTime();
    client.query(sql);
    return (System.nanoTime() - start) / 1000;
  }

  private static String summary(List<Long> micros) {
    Collections.sort(micros);
    int count = micros.size();
    return "median %d, p99 %d, max %d microseconds of %d"
        .formatted(
            micros.get(count / 2), micros.get(count * 99 / 100), micros.get(count - 1), count);
  }
}
