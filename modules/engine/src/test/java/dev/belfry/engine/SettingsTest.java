package dev.belfry.engine;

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
import java.nio.file.Path;
import java.util.Map;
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

  private static Object cell(Belfry belfry, String key, String column) {
    Report report = belfry.management().settings();
    return report.get(report.rows().stream().map(row -> row.get(0)).toList().indexOf(key), column);
  }
}
