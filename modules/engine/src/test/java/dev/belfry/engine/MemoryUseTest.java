package dev.belfry.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Reservation;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.Table;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugins hold their memory in the engine's budget. */
class MemoryUseTest {
  private static final long MB = 1 << 20;
  private static final Column<Long> ID = Column.int8("id");
  private static final Column<String> TEXT = Column.text("text");
  private static final Table TABLE =
      Table.builder("t").columns(ID, TEXT).primaryKey(ID).build();
  private static final int ROWS = 10_000;

  @TempDir
  Path directory;

  @Test
  void pageCacheGivesWayToWorkAndGrowsBack() {
    try (Belfry belfry = open("index", "nbtree")) {
      Database db = fill(belfry);
      assertThat(belfry.memory().reservedBytes()).isGreaterThan(10 * MB);
      try (Reservation work = belfry.memory().reserve("a test")) {
        work.grow(22 * MB);
        assertThat(longestText(db)).hasSize(1000);
        assertThat(belfry.memory().reservedBytes() - work.bytes()).isLessThan(4 * MB);
      }
      for (long id = 0; id < ROWS; id++) {
        long key = id;
        assertThat(db.<Boolean>read(tx -> tx.get(TABLE, key).isPresent())).isTrue();
      }
      assertThat(belfry.memory().reservedBytes()).isGreaterThan(10 * MB);
    }
  }

  @Test
  void memoryIndexKeepsItsShare() {
    try (Belfry belfry = open("index", "memory")) {
      fill(belfry);
      assertThat(belfry.memory().reserve("a test").tryGrow(22 * MB)).isFalse();
      belfry.database("belfry").write(tx -> tx.drop(TABLE));
      belfry.database("belfry").createIfAbsent(TABLE);
      assertThat(belfry.memory().reserve("a test").tryGrow(22 * MB)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"paged", "memory"})
  void backlogOfAStalledListenerIsCounted(String queue) {
    Belfry belfry = open("queue", queue);
    try (belfry;
        Listener stalled = belfry.database("belfry").listen("c")) {
      for (int i = 0; i < 100; i++) {
        belfry.database("belfry").write(tx -> tx.publish("c", new byte[100_000]));
      }
      assertThat(belfry.memory().reservedBytes()).isGreaterThan(11 * MB);
    }
    assertThat(belfry.memory().reservedBytes()).isZero();
  }

  private Belfry open(String slot, String plugin) {
    return Belfry.open(
        directory,
        Settings.defaults().with("belfry.memory", "32MB").with("belfry." + slot, plugin));
  }

  private static Database fill(Belfry belfry) {
    Database db = belfry.database("belfry");
    db.createIfAbsent(TABLE);
    for (long from = 0; from < ROWS; from += 500) {
      long first = from;
      db.write(tx -> {
        for (long id = first; id < first + 500; id++) {
          tx.insert(TABLE.row().set(ID, id).set(TEXT, "x".repeat(1000)).build());
        }
      });
    }
    return db;
  }

  private static String longestText(Database db) {
    return db.read(tx -> tx.aggregate(Scan.of(TABLE), Aggregate.max(TEXT)));
  }
}
