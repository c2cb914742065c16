package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.faults;
import static dev.belfry.engine.Fixtures.ids;
import static dev.belfry.engine.Fixtures.load;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Loader;
import dev.belfry.api.Numeric;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes of definition, and loads. A size of 10 goes through the log; one of 8,000 is built. */
class DefinitionTest extends EngineTestBase {
  private static final Index UNIQUE_CENTS =
      Index.builder("unique_cents", ACCOUNTS).key(CENTS.asc()).unique().build();

  @Test
  void everyOptionOfADefinitionSurvivesBothLogAndCheckpoint() {
    Table table = Table.builder("every \"thing\" é")
        .columns(
            Column.bool("a").withDefault(true),
            Column.int2("b").serial(),
            Column.int4("c").withDefault(-4).notNull(),
            Column.float8("d").withDefault(-0.0),
            Column.numeric("e", 8, 2).withDefault(Numeric.of(new BigDecimal("1.5"))),
            Column.numeric("f").withDefault(Numeric.NAN),
            Column.varchar("g", 3).withDefault("x\0"),
            Column.varchar("h"),
            Column.bytea("i").withDefault(new byte[] {0, -1}),
            Column.uuid("j").withDefault(new UUID(-1, 2)),
            Column.date("k").withDefault(LocalDate.MAX),
            Column.timestamp("l").withDefault(LocalDateTime.of(-44, 3, 15, 12, 0)),
            Column.timestamptz("m").withDefault(Instant.MIN),
            Column.date("n").withDefaultNow(),
            ID)
        .primaryKey(ID, Column.bool("a"))
        .build();
    Index index = Index.builder("all_options", table)
        .key(table.column("g").desc().nullsLast(), table.column("d").asc().nullsFirst())
        .include(table.column("i"))
        .unique()
        .build();
    db.createIfAbsent(table, index);
    for (Runnable reopen : List.<Runnable>of(this::crashAndRestart, this::restart)) {
      reopen.run();
      assertThat(db.<Table>read(tx -> tx.table(table.name()))).isEqualTo(table);
      assertThat(db.<List<Index>>read(tx -> tx.indexes(table)))
          .containsExactly(table.primaryIndex(), index);
    }
  }

  @Test
  void createIfAbsentRefusesAnotherDefinition() {
    db.createIfAbsent(ACCOUNTS, BY_CODE);
    Table other = Table.builder("accounts")
        .columns(ID, Column.int4("code"))
        .primaryKey(ID)
        .build();
    assertFails(SqlState.INVALID_DEFINITION, () -> db.createIfAbsent(other));
    Index renamed = Index.builder("by_code", ACCOUNTS).key(CENTS.asc()).build();
    assertFails(SqlState.INVALID_DEFINITION, () -> db.createIfAbsent(ACCOUNTS, renamed));
    assertFails(
        SqlState.DUPLICATE_TABLE, () -> db.write(tx -> tx.create(Fixtures.tableNamed("by_code"))));
  }

  @Test
  void droppingAndReplacingATableCanBeUndone() {
    insert(1);
    db.write(tx -> {
      tx.insert(account(2));
      Savepoint before = tx.savepoint();
      tx.drop(ACCOUNTS);
      tx.create(ACCOUNTS);
      tx.insert(account(3));
      assertThat(ids(tx)).containsExactly(3L);
      assertThat(tx.findIndex("by_code")).isEmpty();
      before.rollback();
    });
    assertThat(committedIds()).containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 8000})
  void indexIsBuiltOverOwnWritesAndKeptUpAfterwards(int rows) {
    db.write(tx -> tx.drop(BY_CENTS));
    db.write(tx -> load(tx, LongStream.range(0, rows)));
    db.write(tx -> {
      tx.upsert(account(3, "three", 300));
      tx.create(BY_CENTS);
      tx.upsert(account(4, "four", 400));
      assertThat(ids(tx, Scan.of(BY_CENTS).limit(3))).containsExactly(4L, 3L, 0L);
    });
    crashAndRestart();
    assertThat(db.<List<Long>>read(tx -> ids(tx, Scan.of(BY_CENTS))))
        .hasSize(rows)
        .startsWith(4L);
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 8000})
  void uniqueBuildOverDuplicatesNamesTheKeyAndLeavesNothing(int rows) {
    restart("sort_memory=16kB");
    db.write(tx -> load(tx, LongStream.range(0, rows)));
    db.write(tx -> {
      assertThat(assertFails(SqlState.UNIQUE_VIOLATION, () -> tx.create(UNIQUE_CENTS)))
          .hasMessageContainingAll("(cents)=(100)", "unique_cents");
      assertThat(tx.findIndex("unique_cents")).isEmpty();
    });
    assertThat(disk.files().keySet()).noneMatch(path -> path.contains("sort-"));
  }

  @Test
  void indexBuildWaitsForWritersAndSeesTheirRows() throws Exception {
    try (WriteTransaction writer = begin()) {
      writer.insert(account(1));
      Future<List<Long>> build = blocked(() -> db.writeAndGet(tx -> {
        tx.create(UNIQUE_CENTS);
        return ids(tx, Scan.of(UNIQUE_CENTS));
      }));
      writer.commit();
      assertThat(resultOf(build)).containsExactly(1L);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 8000})
  void loadsTakeAnyOrderAndMergeWithExistingRows(int rows) {
    restart("sort_memory=16kB");
    db.write(tx -> load(tx, LongStream.range(0, rows).map(i -> 2 * ((i + rows / 2) % rows))));
    db.write(tx -> {
      tx.insert(account(-1));
      load(tx, LongStream.range(0, rows).map(i -> 2 * (rows - i) - 1));
      tx.delete(account(0));
    });
    crashAndRestart();
    assertThat(committedIds())
        .isEqualTo(LongStream.range(-1, 2L * rows).filter(id -> id != 0).boxed().toList());
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 8000})
  void loadIsAllOrNothing(int rows) {
    insert(5);
    db.write(tx -> {
      assertThat(assertFails(SqlState.UNIQUE_VIOLATION, () -> load(tx, LongStream.range(0, rows))))
          .hasMessageContaining("(id)=(5)");
      try (Loader unfinished = tx.load(ACCOUNTS)) {
        LongStream.range(10, 10 + rows).forEach(id -> unfinished.add(account(id)));
        assertFails(SqlState.WRONG_STATE, tx::commit);
      }
      tx.insert(account(6));
    });
    assertThat(committedIds()).containsExactly(5L, 6L);
  }

  @Test
  void addedColumnGivesOldRowsItsDefaultAndOldDefinitionsStillWork() {
    insert(1, 2);
    Column<String> note = Column.text("note").withDefault("none");
    Column<Integer> number = Column.int4("number").serial();
    db.write(tx -> {
      tx.addColumn(ACCOUNTS, note);
      assertFails(
          SqlState.NOT_NULL_VIOLATION,
          () -> tx.addColumn(ACCOUNTS, Column.bool("b").notNull()));
      assertFails(SqlState.DUPLICATE_COLUMN, () -> tx.addColumn(ACCOUNTS, note));
      assertThat(tx.get(ACCOUNTS, 1).orElseThrow().get(note)).isEqualTo("none");
      tx.addColumn(ACCOUNTS, number);
    });
    crashAndRestart();
    insert(3);
    List<Row> rows = db.read(tx -> tx.scan(Scan.of(BY_CODE)).toList());
    assertThat(rows)
        .extracting(row -> row.get(note) + row.get(number))
        .containsExactly("none1", "none2", "none3");
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 8000})
  void primaryKeyCanBeAddedLate(int rows) {
    Table keyless = Table.builder("accounts").columns(ID, CODE, CENTS).build();
    db.write(tx -> {
      tx.drop(ACCOUNTS);
      tx.create(keyless);
      tx.create(BY_CODE);
      load(tx, LongStream.range(0, rows).map(i -> rows - 1 - i));
      assertFails(SqlState.UNIQUE_VIOLATION, () -> tx.addPrimaryKey(keyless, List.of(CENTS)));
      assertThat(tx.addPrimaryKey(keyless, List.of(ID))).isEqualTo(ACCOUNTS);
      assertThat(faults(tx)).isEmpty();
    });
    crashAndRestart();
    assertThat(committedIds()).isEqualTo(LongStream.range(0, rows).boxed().toList());
  }
}
