package dev.belfry.pgwire;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs a seeded mix of the {@link GreedyLoad}s against the {@code belfry} command that
 * {@code -Doverload.command} names, with a heap of 256 MB. The first round has every load at once.
 */
@EnabledIfSystemProperty(named = "overload.command", matches = ".+")
class OverloadTest {
  private static final int RUN_SECONDS = Integer.getInteger("overload.seconds", 30);
  private static final long SEED = Long.getLong("overload.seed", 1);
  private static final Pattern PORT = Pattern.compile("PostgreSQL clients on .*, port (\\d+)");

  /** A request may wait behind all the others, on few cores. */
  private static final int REPLY_MILLIS = 300_000;

  @TempDir
  Path directory;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
  private Process server;
  private int port;
  private volatile boolean over;

  @AfterEach
  void stop() {
    threads.shutdownNow();
    server.destroyForcibly();
  }

  @Test
  @Timeout(value = 1, unit = HOURS)
  void everyRequestSucceedsOrIsRefusedAndABystanderGoesOn() throws Exception {
    startServer();
    try (Client operator = client()) {
      GreedyLoad.setUp(operator);
      operator.query("CREATE TABLE small (n int PRIMARY KEY)");
      Future<Integer> commits = threads.submit(this::commitUntilOver);
      Random random = new Random(SEED);
      List<GreedyLoad> loads = new ArrayList<>(List.of(GreedyLoad.values()));
      long end = System.nanoTime() + SECONDS.toNanos(RUN_SECONDS);
      for (int count = loads.size(); System.nanoTime() < end && !commits.isDone(); ) {
        operator.query("ALTER SYSTEM SET belfry.queue = '%s'"
            .formatted(random.nextBoolean() ? "memory" : "paged"));
        Collections.shuffle(loads, random);
        runTogether(loads.subList(0, count));
        count = 1 + random.nextInt(loads.size());
      }
      over = true;
      System.out.printf("seed %d: %d small commits beside %s%n", SEED, commits.get(), outcomes);
      assertThat(operator.query("SELECT count(*) FROM small")).contains("D " + commits.get());
    } finally {
      assertThat(log()).doesNotContain("OutOfMemoryError", "out of direct memory");
    }
    assertThat(outcomes.keySet()).allMatch(outcome -> outcome.matches(".* (done|E 5[34]...)"));
    server.destroy();
    assertThat(server.waitFor(60, SECONDS)).isTrue();
    assertThat(server.exitValue()).isZero();
  }

  private void runTogether(List<GreedyLoad> loads) throws Exception {
    List<Future<Client>> runs = new ArrayList<>();
    for (GreedyLoad load : loads) {
      for (int i = 0; i < load.clients; i++) {
        int number = i;
        Client client = client();
        runs.add(threads.submit(() -> {
          String outcome = load.run(client, number).stream()
              .filter(reply -> reply.startsWith("E "))
              .findFirst()
              .orElse("done");
          outcomes.merge(load + " " + outcome, 1, Integer::sum);
          return client;
        }));
      }
    }
    List<Client> clients = new ArrayList<>();
    for (Future<Client> run : runs) {
      clients.add(run.get());
    }
    for (Client client : clients) {
      client.close();
    }
  }

  private int commitUntilOver() throws IOException {
    int commits = 0;
    while (!over) {
      try (Client bystander = client()) {
        for (int i = 0; i < 100; i++) {
          bystander.run("INSERT INTO small VALUES (" + commits++ + ")").run("NOTIFY small");
          assertThat(bystander.sync())
              .filteredOn(reply -> !reply.equals("N")) // the warning that the queue is half full
              .containsExactly("1", "2", "C INSERT 0 1", "1", "2", "C NOTIFY", "Z I");
        }
      }
    }
    return commits;
  }

  private Client client() throws IOException {
    Client client = new Client(port);
    client.socket.setSoTimeout(REPLY_MILLIS);
    return client.logIn("belfry");
  }

  private void startServer() throws IOException {
    ProcessBuilder command = new ProcessBuilder(
        System.getProperty("overload.command"),
        "--data",
        directory.resolve("data").toString(),
        "--port",
        "0",
        "--console-port",
        "0",
        "serve");
    command
        .environment()
        .putAll(Map.of(
            "JAVA_OPTS",
            "-Xmx256m -Djava.io.tmpdir=" + directory,
            "BELFRY_PASSWORD",
            Served.PASSWORD,
            "BELFRY_BUILD",
            "never"));
    server = command
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("log").toFile())
        .start();
    awaitOrFail("the server has started", () -> log().contains("Belfry is serving"));
    Matcher found = PORT.matcher(log());
    assertThat(found.find()).isTrue();
    port = Integer.parseInt(found.group(1));
  }

  private String log() {
    try {
      return Files.readString(directory.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
