package dev.belfry.promises;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Opens the directories that each release has left, as a crash would have: with a log to replay.
 */
class DataDirectoriesTest {
  private static final Path KEPT = Path.of("src/test/resources/directories");
  private static final List<String> INDEX_PLUGINS = List.of("nbtree", "memory");
  private static final int LOG_HEADER_BYTES = 32;

  @TempDir
  Path directory;

  @BeforeAll
  static void recordIfAsked(@TempDir Path scratch) throws IOException {
    String release = System.getProperty("belfry.record", "");
    if (release.matches("\\d[\\w.-]*")) {
      for (String plugin : INDEX_PLUGINS) {
        try (Belfry belfry = Belfry.open(scratch.resolve(plugin))) {
          belfry.management().usePlugin("index", plugin);
          Sample.write(belfry);
          pack(scratch.resolve(plugin), KEPT.resolve(release + "-" + plugin + ".zip"));
        }
      }
    }
  }

  static List<Path> archives() throws IOException {
    try (Stream<Path> files = Files.list(KEPT)) {
      return files.sorted().toList();
    }
  }

  @Test
  void eachIndexPluginHasADirectory() throws IOException {
    assertThat(archives()).extracting(DataDirectoriesTest::pluginOf).containsAll(INDEX_PLUGINS);
  }

  @ParameterizedTest
  @MethodSource("archives")
  void opensWithAllItsDataAndGoesOn(Path archive) throws IOException {
    unpack(archive, directory);
    try (Belfry belfry = Belfry.open(directory)) {
      assertThat(belfry.management().pluginInUse("index")).isEqualTo(pluginOf(archive));
      Sample.check(belfry);
    }
    try (Belfry migrated = Belfry.open(directory)) {
      Sample.check(migrated);
      Sample.goOn(migrated);
    }
  }

  /** Otherwise the test above would say nothing of the log's format, or nothing of the store's. */
  @ParameterizedTest
  @MethodSource("archives")
  void holdsOneDatabaseOnlyInItsLog(Path archive) throws IOException {
    unpack(archive, directory);
    for (File segment : directory.resolve("log").toFile().listFiles()) {
      Files.write(
          segment.toPath(), Arrays.copyOf(Files.readAllBytes(segment.toPath()), LOG_HEADER_BYTES));
    }
    try (Belfry belfry = Belfry.open(directory)) {
      assertThat(belfry.databases()).containsExactly("belfry", "checkpointed");
    }
  }

  private static String pluginOf(Path archive) {
    return archive.getFileName().toString().replaceAll(".*-|\\.zip", "");
  }

  /** Copies the lasting files of an engine that is open and idle. An archive is never replaced. */
  private static void pack(Path data, Path archive) throws IOException {
    Files.createDirectories(KEPT);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive, CREATE_NEW));
        Stream<Path> files = Files.walk(data)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = data.relativize(file).toString().replace('\\', '/');
        if (name.matches("belfry\\.manifest|(log|index-\\d+)/.*")) {
          zip.putNextEntry(new ZipEntry(name));
          Files.copy(file, zip);
        }
      }
    }
  }

  private static void unpack(Path archive, Path data) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(archive))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = data.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }
}
