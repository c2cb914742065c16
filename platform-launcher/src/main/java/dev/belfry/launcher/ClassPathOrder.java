package dev.belfry.launcher;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Puts the jars first that a start loads most from, since the JVM looks for a class jar by jar. */
final class ClassPathOrder {
  private static final List<String> BUSIEST = List.of(
      "guava.jar",
      "postgresql.jar",
      "belfry-sql-planner.jar",
      "belfry-engine.jar",
      "belfry-sql-syntax.jar",
      "belfry-api.jar",
      "belfry-sql.jar",
      "belfry-sql-spi.jar",
      "belfry-storage.jar",
      "belfry-nbtree.jar",
      "belfry-protocol.jar",
      "slf4j-api.jar",
      "belfry-notify.jar",
      "belfry-spi.jar",
      "belfry-sql-catalog.jar",
      "belfry-sql-executor.jar",
      "belfry-jdbc.jar",
      "belfry-slots.jar");

  private ClassPathOrder() {}

  static String busiestFirst(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator, -1))
        .sorted(Comparator.comparingInt(ClassPathOrder::rankOf))
        .collect(joining(File.pathSeparator));
  }

  private static int rankOf(String jar) {
    int rank = BUSIEST.indexOf(new File(jar).getName());
    return rank < 0 ? BUSIEST.size() : rank;
  }
}
