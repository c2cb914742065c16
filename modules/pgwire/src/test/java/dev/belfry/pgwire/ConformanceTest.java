package dev.belfry.pgwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Belfry gives the answers that were recorded from PostgreSQL, whichever plugins serve. A brief run
 * gives the other plugins only the folders that depend on them.
 */
class ConformanceTest {
  private static final boolean FULL = Boolean.getBoolean("belfry.test.full");
  private static final String WORKERS = "SET belfry.scan_workers = 4";
  private static final Path SCENARIOS = Path.of("src/test/resources/scenarios");

  @TempDir
  Path directory;

  private Served served;

  @AfterEach
  void stop() {
    served.close();
  }

  @TestFactory
  Stream<DynamicTest> defaultPlugins() throws IOException {
    served = new Served(directory);
    return playAll();
  }

  @TestFactory
  Stream<DynamicTest> memoryQueueDirectRegistryAndTheOtherScan() throws IOException {
    served = new Served(directory, "queue=memory", "registry=direct");
    String scan = served.belfry.management().pluginInUse("scan");
    served.belfry.management().usePlugin("scan", scan.equals("handoff") ? "partition" : "handoff");
    return FULL ? playAll() : Stream.concat(play("notify", ""), play("scans", WORKERS));
  }

  @TestFactory
  Stream<DynamicTest> memoryIndexAndDatabaseRegistry() throws IOException {
    served = new Served(directory, "index=memory", "registry=database");
    return FULL
        ? playAll()
        : Stream.of(play("notify", ""), play("transactions", ""), play("scans", ""))
            .flatMap(tests -> tests);
  }

  private Stream<DynamicTest> playAll() throws IOException {
    return Stream.concat(play("", ""), play("scans", WORKERS));
  }

  private Stream<DynamicTest> play(String folder, String setup) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(SCENARIOS.resolve(folder))) {
      files = all.filter(file -> file.toString().endsWith(".scenario")).sorted().toList();
    }
    assertThat(files).isNotEmpty();
    return files.stream()
        .map(file -> dynamicTest(
            SCENARIOS.relativize(file) + " " + setup, () -> Scenario.play(file, served, setup)));
  }
}
