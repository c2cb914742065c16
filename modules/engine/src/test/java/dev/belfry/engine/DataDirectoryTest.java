package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.index.IndexPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What opening a real directory accepts and refuses. */
class DataDirectoryTest {
  @TempDir
  Path folder;

  @Test
  void misspelledSettingIsRefusedBeforeAnythingIsWritten() {
    for (String key : List.of("cache_size", "belfry.cache_szie", "belfry.cacheSize")) {
      Settings settings = Settings.defaults().with(key, "8MB");
      assertThat(assertFails(SqlState.INVALID_PARAMETER, () -> Belfry.open(folder, settings)))
          .hasMessageContainingAll(key, "Did you mean belfry.cache_size?");
    }
    assertThat(folder).isEmptyDirectory();
    Belfry.open(folder, Settings.defaults().with("belfry.port", "0")).close();
  }

  @Test
  void secondOpenIsToldWhoHoldsTheDirectory() {
    try (Belfry first = Belfry.open(folder)) {
      assertThat(assertFails(SqlState.IN_USE, () -> Belfry.open(folder)))
          .hasMessageContaining("process " + ProcessHandle.current().pid());
    }
    Belfry.open(folder).close();
  }

  @Test
  void somebodyElsesFilesAreRefusedUntouched() throws IOException {
    Files.writeString(folder.resolve("thesis.tex"), "mine");
    assertRefusedUntouched(SqlState.WRONG_STATE, "thesis.tex");
  }

  @Test
  void dataWithoutItsManifestIsNotTakenForANewDirectory() throws IOException {
    Belfry.open(folder).close();
    Files.delete(folder.resolve("belfry.manifest"));
    assertRefusedUntouched(SqlState.WRONG_STATE, "belfry.manifest");
  }

  @Test
  void newerFormatIsRefusedUntouched() throws IOException {
    Belfry.open(folder).close();
    Path manifest = folder.resolve("belfry.manifest");
    Files.writeString(manifest, Files.readString(manifest).replace("belfry 1\n", "belfry 2\n"));
    assertRefusedUntouched(SqlState.NOT_SUPPORTED, "format version 2");
  }

  @Test
  void missingLogIsDamageAndNotAnEmptyLog() throws IOException {
    Belfry.open(folder).close();
    Files.delete(folder.resolve("log/0000000000000001.log"));
    assertThat(assertFails(SqlState.DATA_CORRUPTED, () -> Belfry.open(folder)))
        .hasMessageContaining("lacks the log segment for commit 1");
  }

  @Test
  void missingIndexPluginIsNamedAndItsDataWaits() throws IOException {
    try (Belfry belfry = Belfry.open(folder)) {
      belfry.database("belfry").createIfAbsent(Fixtures.ACCOUNTS);
    }
    Map<Path, Integer> before = contents();
    Plugins plugins = EngineProvider.discoverPlugins();
    plugins.remove(plugins.find(IndexPlugin.class, "nbtree").orElseThrow());
    assertThat(assertFails(
            SqlState.PLUGIN_UNAVAILABLE, () -> Engine.open(folder, Settings.defaults(), plugins)))
        .hasMessageContaining("dev.belfry.nbtree");
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void choicesOfPluginsSurviveARestart() {
    Map<String, String> choices =
        Map.of("queue", "memory", "registry", "direct", "index", "memory", "scan", "handoff");
    try (Belfry belfry = Belfry.open(folder)) {
      choices.forEach(belfry.management()::usePlugin);
      assertFails(SqlState.INVALID_PARAMETER, () -> belfry.management().usePlugin("index", "lsm"));
      assertFails(SqlState.INVALID_PARAMETER, () -> belfry.management().usePlugin("cache", "x"));
    }
    try (Belfry belfry = Belfry.open(folder)) {
      choices.forEach(
          (slot, name) -> assertThat(belfry.management().pluginInUse(slot)).isEqualTo(name));
    }
  }

  private void assertRefusedUntouched(String code, String message) throws IOException {
    Map<Path, Integer> before = contents();
    assertThat(assertFails(code, () -> Belfry.open(folder))).hasMessageContaining(message);
    assertThat(contents()).isEqualTo(before);
  }

  private Map<Path, Integer> contents() throws IOException {
    Map<Path, Integer> hashes = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        hashes.put(path, Arrays.hashCode(Files.readAllBytes(path)));
      }
    }
    return hashes;
  }
}
