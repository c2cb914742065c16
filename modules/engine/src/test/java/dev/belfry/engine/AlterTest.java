package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Aggregate;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Feed;
import dev.belfry.api.Isolation;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Changes of tables' names and columns, and sequences. */
class AlterTest extends EngineTestBase {
  private static final Column<Integer> KEY = Column.int4("key");

  @Test
  void rowsOfEveryAgeSurviveRandomChangesOfTheirColumns() {
    Random random = new Random(7);
    Table table = Table.builder("t").columns(KEY).primaryKey(KEY).build();
    db.createIfAbsent(table);
    List<Map<String, Object>> model = new ArrayList<>();
    for (int step = 0; step < 120; step++) {
      String name = "c" + step;
      db.write(tx -> {
        change(tx, tx.table("t"), name, random, model);
        model.add(valuesOf(tx.insert(rowOf(tx.table("t"), model.size(), random))));
      });
      if (step % 40 == 39) {
        crashAndRestart();
      }
      List<Row> rows = db.read(tx -> tx.scan(Scan.of(tx.table("t"))).toList());
      assertThat(rows.stream().map(AlterTest::valuesOf)).containsExactlyElementsOf(model);
    }
  }

  @Test
  void twoTablesSwapTheirNamesInOneCommit() {
    insert(1, 2);
    Table other = Table.builder("other").columns(ID).build();
    db.createIfAbsent(other);
    db.write(tx -> {
      Table aside = tx.rename(ACCOUNTS, Table.PUBLIC, "aside");
      tx.rename(other, Table.PUBLIC, ACCOUNTS.name());
      tx.rename(aside, Table.PUBLIC, "other");
    });
    crashAndRestart();
    assertThat(count("other")).isEqualTo(2);
    assertThat(count(ACCOUNTS.name())).isZero();
  }

  @Test
  void aFeedFollowsItsTableAndItsColumns() {
    insert(1);
    db.createIfAbsent(Channel.feed("changes", ACCOUNTS));
    try (Feed feed = db.openFeed("changes")) {
      db.write(tx -> {
        schema(tx, "old");
        tx.dropColumn(tx.rename(ACCOUNTS, "old", "ledger"), CODE.name());
        tx.replace(
            schemaOid(tx, "old"),
            ObjectDefinition.of(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, "new"));
        Table ledger = tx.findTable("new", "ledger").orElseThrow();
        tx.insert(ledger.row().set(ID, 2L).set(CENTS, 5L).build());
      });
      Map<List<Object>, Row> copy = new HashMap<>();
      feed.poll(Duration.ofSeconds(30)).forEach(change -> change.applyTo(copy));
      assertThat(copy.values())
          .hasSize(2)
          .allMatch(row -> row.table().findColumn(CODE.name()).isEmpty());
      assertThat(copy.get(List.<Object>of(2L)).get(CENTS)).isEqualTo(5);
    }
  }

  @Test
  void aSnapshotReadsItsRowsUnderItsOwnDefinitionAfterARewrite() {
    insert(1);
    try (WriteTransaction old = db.beginWrite(Isolation.REPEATABLE_READ)) {
      Row before = old.get(ACCOUNTS, 1L).orElseThrow();
      db.write(tx -> tx.retypeColumn(ACCOUNTS, Column.text(CENTS.name()), row -> "none"));
      assertThat(old.get(ACCOUNTS, 1L).orElseThrow().get(CENTS)).isEqualTo(before.get(CENTS));
      assertThatThrownBy(() -> old.delete(before)).hasMessageContaining("was redefined");
    }
  }

  @Test
  void aSequenceKeepsItsLatestPositionWhateverTheOrderOfCommits() {
    long[] oid = {0};
    db.write(
        tx -> oid[0] = tx.create(SequenceDefinition.of(CatalogObject.PUBLIC_SCHEMA, "s", Type.INT4))
            .oid());
    db.write(tx -> tx.setValue(oid[0], new SequencePosition(1000, true)));
    try (WriteTransaction slow = begin()) {
      assertThat(slow.nextValue(oid[0])).isEqualTo(1001);
      db.write(tx -> tx.setValue(oid[0], new SequencePosition(10, false)));
      db.write(tx -> tx.nextValue(oid[0]));
      slow.commit();
    }
    crashAndRestart();
    db.write(tx -> assertThat(tx.nextValue(oid[0])).isEqualTo(11));
    restart("index=memory");
    db.write(tx -> assertThat(tx.nextValue(oid[0])).isEqualTo(12));
  }

  @Test
  void concurrentDrawsNeverRepeatWhileTheSequenceIsAltered() throws Exception {
    Column<Long> number = Column.int8("number").serial();
    Table table = Table.builder("numbered").columns(number).primaryKey(number).build();
    db.createIfAbsent(table);
    long oid = db.read(tx -> tx.sequenceOf(table, number)).orElseThrow();
    Future<?> inserts = threads.submit(() -> IntStream.range(0, 200)
        .forEach(i -> db.write(tx -> tx.insert(table.row().build()))));
    for (int step = 1; step < 40; step++) {
      long increment = step;
      db.write(tx -> tx.alterSequence(oid, tx.sequence(oid).by(increment)));
    }
    resultOf(inserts);
    assertThat(count("numbered")).isEqualTo(200);
  }

  @Test
  void aTemporarySchemaIsGoneAfterACrashAndPublicStaysDropped() {
    db.write(tx -> {
      schema(tx, "pg_temp_7");
      tx.create(Table.builder("pg_temp_7", "t").columns(KEY.serial()).build());
      tx.drop(ACCOUNTS);
      tx.dropObject(CatalogObject.PUBLIC_SCHEMA);
    });
    crashAndRestart();
    restart();
    List<CatalogObject> left = db.read(ReadTransaction::objects);
    assertThat(left).extracting(CatalogObject::kind).containsExactly("database");
  }

  private static void change(
      WriteTransaction tx,
      Table table,
      String name,
      Random random,
      List<Map<String, Object>> model) {
    Column<?> some = table.columns().get(random.nextInt(table.columns().size()));
    switch (some.name().equals(KEY.name()) ? 0 : random.nextInt(5)) {
      case 0, 1 -> {
        Column<?> added = random.nextBoolean()
            ? Column.text(name).withDefault(name)
            : Column.int8(name).withDefault(8L);
        tx.addColumn(table, random.nextBoolean() ? added.notNull() : added);
        model.forEach(row -> row.put(name, added.defaultValue().orElseThrow()));
      }
      case 2 -> {
        tx.dropColumn(table, some.name());
        model.forEach(row -> row.remove(some.name()));
      }
      case 3 -> {
        tx.alterColumn(table, some.name(), some.named(name).withoutDefault());
        model.forEach(row -> row.put(name, row.remove(some.name())));
      }
      default ->
        tx.alterColumn(
            table, some.name(), random.nextInt(4) == 0 ? some.nullable() : some.withoutDefault());
    }
  }

  private static Row rowOf(Table table, int key, Random random) {
    Row.Builder row = table.row().set(KEY, key);
    for (int position = 1; position < table.columns().size(); position++) {
      Column<?> column = table.columns().get(position);
      if (!column.isNullable() || random.nextBoolean()) {
        row.set(
            position,
            column.type() == Type.TEXT
                ? "x".repeat(random.nextInt(200))
                : (Object) random.nextLong());
      }
    }
    return row.build();
  }

  private static Map<String, Object> valuesOf(Row row) {
    Map<String, Object> values = new HashMap<>();
    row.table().columns().forEach(column -> values.put(column.name(), row.get(column)));
    return values;
  }

  private static void schema(WriteTransaction tx, String name) {
    tx.create(ObjectDefinition.of(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name));
  }

  private static long schemaOid(ReadTransaction tx, String name) {
    return tx.findObjects(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name)
        .get(0)
        .oid();
  }

  private long count(String table) {
    return db.read(tx -> tx.aggregate(Scan.of(tx.table(table)), Aggregate.count()));
  }
}
