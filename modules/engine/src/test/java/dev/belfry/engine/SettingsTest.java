package dev.belfry.engine;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Isolation;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.settings.SettingSources;
import dev.belfry.engine.settings.SettingSources.Declaration;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changing the settings of an engine that runs. */
class SettingsTest {
  @TempDir
  Path folder;

  @Test
  void changeAppliesWhereItCanAndIsThereAfterARestart() {
    try (Belfry belfry = Belfry.open(folder);
        Session open = belfry.database("belfry").openSession()) {
      Report outcomes = belfry
          .management()
          .changeSettings(Settings.of(Map.of(
              "belfry.cache_size", "9MB",
              "belfry.lock_timeout", "1ms",
              "belfry.memory", "99MB",
              "belfry.queue", "memory")));

      assertThat(outcomes.rows()).map(row -> row.get(1)).containsExactly(false, true, true, true);
      assertThat(belfry.memory().limitBytes()).isEqualTo(99 << 20);
      assertThat(cell(belfry, "belfry.cache_size", "pending")).isEqualTo("9MB");
      assertThat(cell(belfry, "belfry.cache_size", "value")).isNotEqualTo("9MB");
      try (WriteTransaction holder = open.beginWrite(Isolation.READ_COMMITTED)) {
        holder.setPosition(Bookmark.external("b"), 1);
        assertThatThrownBy(() ->
                belfry.database("belfry").write(tx -> tx.setPosition(Bookmark.external("b"), 2)))
            .isInstanceOfSatisfying(
                BelfryException.class,
                e -> assertThat(e.code()).isEqualTo(SqlState.LOCK_NOT_AVAILABLE));
      }
      belfry.management().resetSettings("belfry.lock_timeout");
    }
    try (Belfry belfry = Belfry.open(folder, Settings.defaults().with("belfry.memory", "77MB"))) {
      assertThat(cell(belfry, "belfry.cache_size", "value")).isEqualTo("9MB");
      assertThat(cell(belfry, "belfry.lock_timeout", "source")).isEqualTo("default");
      assertThat(cell(belfry, "belfry.queue", "value")).isEqualTo("memory");
      assertThat(belfry
              .management()
              .changeSettings(Settings.of(Map.of("belfry.memory", "88MB")))
              .get(0, "note"))
          .isEqualTo("belfry.memory stays \"77MB\" as long as that is given at the start.");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "belfry.cache_size, 256 M, expected a size",
    "belfry.cach_size, 1MB, Did you mean belfry.cache_size?",
    "belfry.scan, nope, no scan plugin"
  })
  void oneBadValueChangesNothing(String key, String value, String reason) {
    try (Belfry belfry = Belfry.open(folder)) {
      String before = belfry.management().settings().toString();
      Settings values =
          Settings.of(Map.of(key, value, "belfry.lock_timeout", "5s", "belfry.queue", "memory"));

      assertThatThrownBy(() -> belfry.management().changeSettings(values))
          .hasMessageContaining(reason);

      assertThat(belfry.management().settings()).hasToString(before);
      assertThat(folder.resolve("belfry.settings")).doesNotExist();
    }
  }

  @Test
  void changeThatWaitsForTheFrameworkHoldsUpNoOther() throws Exception {
    AtomicBoolean locked = new AtomicBoolean();
    CountDownLatch waiting = new CountDownLatch(1);
    CountDownLatch unlocked = new CountDownLatch(1);
    try (Engine engine = open(Map.of(), Map.of(), () -> {
      if (locked.getAndSet(false)) {
        waiting.countDown();
        awaitOrFail(unlocked);
      }
      return List.of();
    })) {
      locked.set(true);
      Future<Report> change = CompletableFuture.supplyAsync(
          () -> engine.settingsOwner().set(Map.of("belfry.lock_timeout", "5s")));
      awaitOrFail(waiting);

      engine.settingsOwner().follow(Map.of("belfry.queue", "memory"));

      unlocked.countDown();
      change.get(30, SECONDS);
      assertThat(cell(engine, "belfry.queue", "value")).isEqualTo("memory");
    }
  }

  @ParameterizedTest
  @CsvSource({"queue, paged", "index, nbtree"})
  void configuredPluginOverridesTheFileUntilAnotherSwap(String slot, String inFile) {
    Map<String, String> file = Map.of("belfry." + slot, inFile);
    Map<String, String> configuration = Map.of("belfry." + slot, "memory");
    open(file, configuration, List::of).close();
    try (Engine engine = open(file, configuration, List::of)) {
      assertThat(engine.management().pluginInUse(slot)).isEqualTo("memory");
      engine.management().usePlugin(slot, inFile);
    }
    try (Engine engine = open(file, configuration, List::of)) {
      assertThat(engine.management().pluginInUse(slot)).isEqualTo(inFile);
    }
  }

  @Test
  void configurationTooLargeToReadBackIsRefused() {
    try (Engine engine = open(Map.of(), Map.of("mailer.text", "x".repeat(600_000)), List::of)) {
      assertThat(engine.settingsOwner().configurationFault()).contains("its limit is");
    }
    Belfry.open(folder).close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nats://u:p@ss@h | nats://***@h",
        "nats://u:a/b, c@h | nats://***@h",
        "nats://g,nats://u:p@h,nats://t@i | nats://g,nats://***@h,nats://***@i"
      })
  void loginsAreNotShown(String value, String shown) {
    try (Engine engine = open(Map.of(), Map.of("mailer.url", value), List::of)) {
      assertThat(cell(engine, "mailer.url", "value")).isEqualTo(shown);
    }
  }

  private Engine open(
      Map<String, String> file,
      Map<String, String> configuration,
      Supplier<List<Declaration>> bundles) {
    return Engine.open(
        folder,
        new SettingSources(file, configuration, Map.of(), bundles),
        EngineProvider.discoverPlugins());
  }

  private static Object cell(Belfry belfry, String key, String column) {
    Report report = belfry.management().settings();
    return report.get(report.rows().stream().map(row -> row.get(0)).toList().indexOf(key), column);
  }
}
