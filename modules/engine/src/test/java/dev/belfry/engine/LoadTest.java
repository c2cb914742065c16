package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.MICROS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Loader;
import dev.belfry.api.Numeric;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads through a draft, and loads that are large enough for the build's other threads. */
class LoadTest extends EngineTestBase {
  private static final Column<Long> KEY = Column.int8("key");
  private static final Table WIDE = Table.builder("wide")
      .columns(
          KEY,
          Column.int2("small"),
          Column.int4("medium").withDefault(7),
          Column.float8("real"),
          Column.timestamp("local"),
          Column.timestamptz("instant"),
          Column.varchar("short", 3),
          Column.numeric("exact", 10, 2),
          Column.uuid("uuid"),
          Column.bool("flag"),
          Column.date("day"),
          Column.bytea("bytes"))
      .build();

  @ParameterizedTest
  @ValueSource(ints = {10, 8000})
  void draftGivesTheSameRowsAsObjectsAndANewKeyKeepsThem(int rows) {
    List<Row> expected = new ArrayList<>();
    db.write(tx -> {
      tx.create(WIDE);
      try (Loader loader = tx.load(WIDE)) {
        for (long key = 0; key < rows; key++) {
          expected.add(draftAndBuild(loader.draft(), key));
          loader.addDraft();
        }
        assertThat(loader.finish()).isEqualTo(rows);
      }
    });
    assertThat(stored()).isEqualTo(describe(expected));
    db.write(tx -> tx.addPrimaryKey(WIDE, List.of(KEY, WIDE.column("medium"))));
    crashAndRestart();
    assertThat(stored()).isEqualTo(describe(expected));
    assertThat(db.read(tx -> tx.get(tx.table("wide"), 3L, 7)).isPresent()).isTrue();
  }

  /** Every third row leaves its columns to their defaults, after a row that set them all. */
  private static Row draftAndBuild(Loader.Draft draft, long key) {
    Row.Builder row = WIDE.row().set(0, key).set(2, 7);
    draft.setLong(0, key);
    if (key % 3 == 0) {
      return row.build();
    }
    long micros = (key - 5) * 1_000_000_007L - (key % 2) * 70_000_000_000_000_000L;
    Instant time = Instant.EPOCH.plus(micros, MICROS);
    String text = List.of("", "abc", "ééé", "ab    ").get((int) key % 4);
    byte[] utf8 = ("<" + text).getBytes(UTF_8);
    draft.setLong(1, -key);
    draft.setLong(2, key << 16);
    draft.setDouble(3, key / -3.0);
    draft.setMicros(4, micros);
    draft.setMicros(5, micros);
    draft.setUtf8(6, utf8, 1, utf8.length - 1);
    draft.setLong(7, key);
    Arrays.fill(utf8, (byte) 0);
    row.set(1, -key)
        .set(2, key << 16)
        .set(3, key / -3.0)
        .set(4, LocalDateTime.ofInstant(time, UTC));
    row.set(5, time).set(6, text).set(7, Numeric.of(key));
    Object[] others = {new UUID(key, -key), key % 2 == 0, LocalDate.ofEpochDay(-key), new byte[9]};
    for (int i = 0; i < others.length; i++) {
      draft.set(8 + i, key % 5 == i ? null : others[i]);
      row.set(8 + i, key % 5 == i ? null : others[i]);
    }
    return row.build();
  }

  @Test
  void draftRefusesWhatAColumnCannotHoldAndTheLoadGoesOn() {
    db.write(tx -> {
      tx.create(WIDE);
      try (Loader loader = tx.load(WIDE)) {
        Loader.Draft draft = loader.draft();
        draft.setLong(1, 5);
        assertFails(SqlState.NUMBER_OUT_OF_RANGE, () -> draft.setLong(1, 1 << 15));
        assertFails(SqlState.NUMBER_OUT_OF_RANGE, () -> draft.setLong(2, 1L << 31));
        assertFails(SqlState.TYPE_MISMATCH, () -> draft.setLong(6, 1));
        assertFails(SqlState.TYPE_MISMATCH, () -> draft.setDouble(0, 1));
        assertFails(SqlState.TYPE_MISMATCH, () -> draft.setMicros(0, 1));
        assertFails(SqlState.TYPE_MISMATCH, () -> draft.setUtf8(11, new byte[1], 0, 1));
        assertFails(SqlState.DATETIME_OUT_OF_RANGE, () -> draft.setMicros(4, Long.MIN_VALUE));
        assertFails(SqlState.INVALID_CHARACTER, () -> draft.setUtf8(6, new byte[] {-61}, 0, 1));
        assertFails(SqlState.STRING_TOO_LONG, () -> draft.setUtf8(6, "abcd".getBytes(UTF_8), 0, 4));
        loader.addDraft();
        loader.finish();
      }
    });
    assertThat(stored())
        .isEqualTo(describe(List.of(WIDE.row().set(1, 5).set(2, 7).build())));
  }

  @Test
  void draftFollowsTheCallersDefinitionAndANullKeyEndsTheLoad() {
    Table reordered = Table.builder(ACCOUNTS.name()).columns(CENTS, ID).build();
    db.write(tx -> {
      try (Loader loader = tx.load(reordered)) {
        loader.draft().setLong(0, 250);
        loader.draft().setLong(1, 9);
        loader.addDraft();
        loader.finish();
      }
      assertThat(tx.get(ACCOUNTS, 9L).orElseThrow().get(CENTS)).isEqualTo(250);
      try (Loader loader = tx.load(ACCOUNTS)) {
        assertFails(SqlState.NOT_NULL_VIOLATION, loader::addDraft);
        assertFails(SqlState.WRONG_STATE, loader::finish);
      }
    });
  }

  @Test
  void largeLoadIsAllThereAfterACrash() {
    Column<String> body = Column.text("body");
    Table table = Table.builder("large").columns(KEY, body).primaryKey(KEY).build();
    Index byBody = Index.builder("by_body", table).key(body.desc()).unique().build();
    db.createIfAbsent(table, byBody);
    db.write(tx -> {
      try (Loader loader = tx.load(table)) {
        for (long key = 0; key < 20_000; key++) {
          loader.draft().setLong(0, key);
          loader.draft().set(1, key + "x".repeat(500));
          loader.addDraft();
        }
        loader.finish();
      }
    });
    crashAndRestart();
    assertThat(db.read(tx -> tx.check(byBody)).size()).isZero();
    assertThat(db.read(tx -> tx.scan(Scan.of(byBody)).toList()).size()).isEqualTo(20_000);
  }

  private List<String> stored() {
    return db.read(tx -> describe(tx.scan(Scan.of(tx.table("wide"))).toList()));
  }

  private static List<String> describe(List<Row> rows) {
    return rows.stream()
        .map(row -> Arrays.deepToString(
            IntStream.range(0, WIDE.columns().size()).mapToObj(row::get).toArray()))
        .toList();
  }
}
