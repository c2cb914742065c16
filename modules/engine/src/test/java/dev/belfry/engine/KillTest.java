package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.account;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.testkit.support.TestSize;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills a real process under 16 writers. {@code -Dbelfry.kill.rounds} makes a longer run. */
class KillTest {
  private static final int ROUNDS = TestSize.of("belfry.kill.rounds", 2, 3);
  private static final long IDS_PER_ROUND = 1_000_000;

  @TempDir
  Path folder;

  private final Set<Long> acknowledged = new HashSet<>();
  private final Set<Long> heard = new HashSet<>();

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void noAcknowledgedOrAnnouncedCommitIsLost() throws Exception {
    SplittableRandom random = new SplittableRandom(3);
    for (int round = 0; round < ROUNDS; round++) {
      runAndKill(round, 1 + random.nextInt(TestSize.of(2000, 6000)));
      if (round % 4 == 0 || round == ROUNDS - 1) { // otherwise the next victim recovers
        verify();
      }
    }
    System.out.printf(
        "%d kills: %d acknowledged, %d heard%n", ROUNDS, acknowledged.size(), heard.size());
    assertThat(acknowledged).isNotEmpty();
    assertThat(heard).isNotEmpty();
  }

  private void runAndKill(int round, int linesBeforeKill) throws IOException, InterruptedException {
    Process victim = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Victim.class.getName(),
            folder.toString(),
            Long.toString(round * IDS_PER_ROUND))
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
    try (BufferedReader output = victim.inputReader(UTF_8)) {
      int lines = 0;
      for (String line; (line = output.readLine()) != null; ) {
        assertThat(line).matches("(acknowledged|heard) \\d+");
        (line.startsWith("heard") ? heard : acknowledged)
            .add(Long.parseLong(line.substring(line.indexOf(' ') + 1)));
        if (++lines == linesBeforeKill) {
          assertThat(Fixtures.assertFails(SqlState.IN_USE, () -> Belfry.open(folder)))
              .hasMessageContaining("process " + victim.pid());
          victim.toHandle().destroyForcibly(); // unlike Process's own, this leaves the pipe open
        }
      }
      assertThat(lines).isGreaterThanOrEqualTo(linesBeforeKill);
    } finally {
      victim.destroyForcibly().waitFor();
    }
  }

  private void verify() {
    try (Belfry belfry = Belfry.open(folder)) {
      Database db = belfry.database("belfry");
      Set<Long> stored = new HashSet<>(db.<List<Long>>read(Fixtures::ids));
      assertThat(acknowledged.stream().filter(id -> !stored.contains(id))).isEmpty();
      assertThat(heard.stream().filter(id -> !stored.contains(id))).isEmpty();
      assertThat(stored.stream().filter(id -> !stored.contains(~id)))
          .as("half commits")
          .isEmpty();
      assertThat(db.read(Fixtures::faults)).isEmpty();
    }
  }

  /** Commits pairs of rows for ever, and prints each commit that it is told of. */
  static final class Victim {
    private Victim() {}

    public static void main(String[] args) {
      Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> System.out.println(failure));
      Settings often = Settings.defaults().with("belfry.max_log_size", "256kB");
      Database db = Belfry.open(Path.of(args[0]), often).database("belfry");
      db.createIfAbsent(ACCOUNTS, BY_CODE);
      db.subscribe(
          "bell",
          Executors.newSingleThreadExecutor(),
          n -> System.out.print("heard " + n.payload() + "\n"));
      AtomicLong ids = new AtomicLong(Long.parseLong(args[1]));
      for (int writer = 0; writer < 16; writer++) {
        new Thread(() -> writeForEver(db, ids)).start();
      }
    }

    private static void writeForEver(Database db, AtomicLong ids) {
      while (!System.out.checkError()) {
        long id = ids.incrementAndGet();
        db.write(tx -> {
          tx.insert(account(id));
          tx.insert(account(~id));
          tx.publish("bell", Long.toString(id));
        });
        System.out.print("acknowledged " + id + "\n");
      }
      System.exit(1);
    }
  }
}
