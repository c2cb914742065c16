package dev.belfry.hostcheck;

import dev.belfry.api.Belfry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** Updates the example application again and again, each time while it has a backlog. */
final class UpdateCheck {
  private static final int UPDATES = 50;
  private static final int EACH = 2000;

  private UpdateCheck() {}

  static void run(BundleContext context, Belfry belfry, Path jar) throws Exception {
    Bundle application = context.installBundle(jar.toUri().toString());
    application.start();
    for (int round = 0; round < UPDATES; round++) {
      int first = round * EACH + 1;
      belfry
          .database("belfry")
          .write(
              tx -> IntStream.range(first, first + EACH).forEach(i -> tx.publish("audit", "" + i)));
      awaitLine(first);
      application.update();
    }
    List<String> lines = awaitLine(UPDATES * EACH);
    boolean inOrder =
        IntStream.range(0, lines.size()).allMatch(i -> lines.get(i).equals("" + (i + 1)));
    System.out.printf(
        "audited %d %s across %d updates%n",
        lines.size(), inOrder ? "in order" : "OUT OF ORDER", UPDATES);
  }

  private static List<String> awaitLine(int number) throws Exception {
    Path trail = Path.of("audit.log");
    for (int tries = 0; tries < 10_000; tries++) {
      if (("\n" + Files.readString(trail)).contains("\n" + number + "\n")) {
        return Files.readAllLines(trail);
      }
      Thread.sleep(3);
    }
    throw new IllegalStateException("notification " + number + " was never handled");
  }
}
