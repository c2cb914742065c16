package dev.belfry.jdbc;

import static dev.belfry.jdbc.Queries.answer;
import static dev.belfry.jdbc.Queries.run;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Engines leave nothing behind. {@code -Dbelfry.engines=1000} says how many of each kind. */
class LeakTest {
  private static final int ENGINES =
      Integer.getInteger("belfry.engines", Boolean.getBoolean("belfry.test.full") ? 200 : 40);

  /** What compiled code and caches may add, however many engines there were. */
  private static final int SLACK_BYTES = 512 << 10;

  @TempDir
  Path folder;

  @Test
  void enginesLeaveNoThreadFileOrHeap() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    visit("warm", 20);
    awaitOnly(before);
    List<String> files = openFiles();
    long heap = usedHeap();

    visit("measured", ENGINES);
    awaitOnly(before);
    List<String> left = openFiles();
    files.forEach(left::remove);
    assertThat(left).as("files that stay open").isEmpty();
    assertThat(usedHeap() - heap).isLessThan(SLACK_BYTES);
  }

  private void visit(String name, int engines) throws SQLException {
    for (int i = 0; i < engines; i++) {
      for (String place : List.of("mem:" + name + i + "?keep=false", folder + "/" + name + i)) {
        try (Connection connection = getConnection("jdbc:belfry:" + place)) {
          run(connection, "CREATE TABLE t (n serial PRIMARY KEY); LISTEN t; CREATE USER ann");
          run(connection, "INSERT INTO t DEFAULT VALUES; NOTIFY t");
          assertThat(answer(connection, "SELECT count(*) FROM t a, t b")).isEqualTo("1");
        }
      }
    }
  }

  /** A pool's thread ends a moment after its pool has. */
  private static void awaitOnly(Set<Thread> before) throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!before.contains(thread) && !thread.getName().matches("(Cleaner|PostgreSQL|junit).*")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
  }

  /** What each descriptor leads to, apart from the files in which the JVM looks up its limits. */
  private static List<String> openFiles() throws IOException {
    File[] descriptors = new File("/proc/self/fd").listFiles();
    if (descriptors == null) {
      return new ArrayList<>(Collections.nCopies((int) countOpenFiles(), "a file"));
    }
    List<String> targets = new ArrayList<>();
    for (File descriptor : descriptors) {
      try {
        targets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedSince) {
        // The listing's own descriptor is one.
      }
    }
    targets.removeIf(target -> target.matches("/(proc|sys)/.*"));
    return targets;
  }

  private static long countOpenFiles() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
        ? unix.getOpenFileDescriptorCount()
        : 0;
  }

  /** The serial collector leaves some garbage in place, except at every fourth collection. */
  private static long usedHeap() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      System.gc();
      least = Math.min(
          least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}
