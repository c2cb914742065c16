package dev.belfry.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** Uses a data directory from a process of its own, and prints how that went. */
final class OtherProcess {
  private OtherProcess() {}

  /** Runs a task after a shell command, such as {@code umask 0}, and returns what it printed. */
  static String run(String preparation, String task, Path directory) throws IOException {
    Process process = new ProcessBuilder(
            "sh",
            "-c",
            preparation + " && exec \"$@\"",
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            OtherProcess.class.getName(),
            task,
            directory.toString())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    process.onExit().join();
    return printed;
  }

  public static void main(String[] arguments) {
    Path directory = Path.of(arguments[1]);
    try (Belfry belfry = Belfry.open(directory)) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(Fixtures.ACCOUNTS);
      switch (arguments[0]) {
        case "back up" -> belfry.management().backup(directory.resolveSibling("backup"));
        case "overfill" -> overfill(db);
        default -> System.out.print("opened");
      }
    } catch (BelfryException e) {
      System.out.print(e.code());
    }
  }

  private static void overfill(Database db) {
    try {
      db.write(tx -> LongStream.range(1, 20_000).forEach(id -> tx.insert(Fixtures.account(id))));
    } catch (BelfryException e) {
      db.write(tx -> tx.insert(Fixtures.account(0)));
      System.out.print(e.code() + " " + db.<List<Long>>read(Fixtures::ids));
    }
  }
}
