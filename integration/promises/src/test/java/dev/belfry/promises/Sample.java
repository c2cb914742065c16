package dev.belfry.promises;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.Listener;
import dev.belfry.api.Loader;
import dev.belfry.api.Notification;
import dev.belfry.api.Numeric;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Retention;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.user.Users;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * What the kept directories hold. Directories of earlier releases are checked against it, so none
 * of it may change. Each database is a copy of the same content: {@code checkpointed} lies in the
 * store, and {@code logged} only in the log.
 */
final class Sample {
  private static final List<String> DATABASES = List.of("checkpointed", "logged");

  /** Three ascending values of each type. */
  private static final Map<Type, List<Object>> VALUES = Map.ofEntries(
      values(Type.BOOL, false, true, true),
      values(Type.INT2, Short.MIN_VALUE, (short) 7, Short.MAX_VALUE),
      values(Type.INT4, Integer.MIN_VALUE, 70_000, Integer.MAX_VALUE),
      values(Type.INT8, Long.MIN_VALUE, 7_000_000_000L, Long.MAX_VALUE),
      values(Type.FLOAT8, -0.0, 1.5e300, Double.NaN),
      values(
          Type.NUMERIC,
          numeric("-1.50"),
          numeric("123456789012345678901234567890.001"),
          Numeric.NAN),
      values(Type.TEXT, "", "a\0b", "Glöckchen 🔔"),
      values(Type.BYTEA, new byte[0], new byte[] {0, 1}, new byte[] {-1, 0, -1}),
      values(Type.UUID, new UUID(0, 1), new UUID(0x0123456789abcdefL, 5), new UUID(-1, -1)),
      values(Type.DATE, LocalDate.MIN, LocalDate.of(1969, 12, 31), LocalDate.of(2024, 2, 29)),
      values(
          Type.TIMESTAMP,
          LocalDateTime.parse("0001-01-01T00:00"),
          LocalDateTime.parse("2024-02-29T13:45:00.123456"),
          LocalDateTime.MAX),
      values(
          Type.TIMESTAMPTZ,
          Instant.MIN,
          Instant.EPOCH,
          Instant.parse("2038-01-19T03:14:08.000001Z")));

  private static final List<Type> TYPES = VALUES.keySet().stream().sorted().toList();
  private static final Column<Long> ID = Column.int8("id");
  private static final Table EVERY_TYPE = Table.builder("every_type")
      .columns(ID)
      .columns(TYPES.stream().map(Sample::column).toList())
      .primaryKey(ID)
      .build();

  /** It has a hidden row id, and a column for each option. */
  private static final Column<Integer> SERIAL = Column.int4("number").serial();

  private static final Column<String> NOTE = Column.text("note");
  private static final Column<String> CODE =
      Column.varchar("code", 5).notNull().withDefault("none");
  private static final Column<Instant> MADE = Column.timestamptz("made").withDefaultNow();
  private static final Column<Numeric> PRICE = Column.numeric("price", 6, 2);
  private static final Table NOTES =
      Table.builder("notes").columns(SERIAL, NOTE, CODE, MADE).build();
  private static final String OVERFLOWING = "0123456789abcde".repeat(1500);

  /** Its keys are long and differ late, so that a few of them make a tree of three levels. */
  private static final Column<String> KEY = Column.text("key");

  private static final Table DEEP =
      Table.builder("deep").columns(KEY, ID).primaryKey(KEY).build();
  private static final int DEEP_ROWS = 200;

  /** Enough to be built bottom-up, in leaves with many entries. */
  private static final int LOADED_ROWS = 6000;

  private static final Table LOADED =
      Table.builder("loaded").columns(ID).primaryKey(ID).build();

  private static final Channel ORDERS = Channel.of("orders").retain(Retention.ofBytes(1 << 20));
  private static final Channel FEED = Channel.feed("changes", EVERY_TYPE);
  private static final Bookmark BILLING = Bookmark.subscription("orders", "billing");
  private static final Bookmark BROKER = Bookmark.external("broker");

  private Sample() {}

  static void write(Belfry belfry) {
    Users.of(belfry).put("admin", "first secret", true);
    belfry.database("belfry").write(Sample::load);
    fill(belfry.createDatabase("checkpointed"));
    belfry.management().checkpoint();
    Users.of(belfry).put("guest", "second secret", false);
    fill(belfry.createDatabase("logged"));
    belfry.database("belfry").write(tx -> tx.delete(tx.get(LOADED, 0L).orElseThrow()));
  }

  /** Checks all that {@link #write} left. */
  static void check(Belfry belfry) {
    assertThat(belfry.databases()).containsExactly("belfry", "checkpointed", "logged");
    Users users = Users.of(belfry);
    assertThat(users.verify("admin", "first secret").orElseThrow().isAdministrator())
        .isTrue();
    assertThat(users.verify("guest", "second secret").orElseThrow().isAdministrator())
        .isFalse();
    try (ReadTransaction tx = belfry.database("belfry").beginRead()) {
      assertThat(tx.check(LOADED.primaryIndex())).isEmpty();
      assertThat(tx.aggregate(Scan.of(LOADED), Aggregate.count())).isEqualTo(LOADED_ROWS - 1);
      assertThat(IntStream.range(1, LOADED_ROWS))
          .allMatch(id -> tx.get(LOADED, (long) id).isPresent());
    }
    for (String name : DATABASES) {
      try (ReadTransaction tx = belfry.database(name).beginRead()) {
        checkDefinitions(tx);
        checkEveryType(tx);
        checkLargeRows(tx);
      }
      checkChannels(belfry.database(name));
    }
  }

  /** Checks that counters go on from where they were, and that the old trees take changes. */
  static void goOn(Belfry belfry) {
    for (String name : DATABASES) {
      belfry.database(name).write(tx -> {
        assertThat(tx.insert(NOTES.row().build()).get(SERIAL)).isEqualTo(3);
        IntStream.range(DEEP_ROWS, 2 * DEEP_ROWS).forEach(id -> tx.insert(deepRow(id)));
        tx.publish("orders", "fourth");
      });
      try (ReadTransaction tx = belfry.database(name).beginRead()) {
        assertThat(tx.scan(Scan.of(NOTES)).toList()).hasSize(3);
        assertThat(tx.lastPosition("orders")).isEqualTo(4);
        assertThat(tx.check(DEEP.primaryIndex())).isEmpty();
      }
    }
  }

  private static void load(WriteTransaction tx) {
    tx.create(LOADED);
    try (Loader loader = tx.load(LOADED)) {
      IntStream.range(0, LOADED_ROWS)
          .forEach(id -> loader.add(LOADED.row().set(ID, (long) id).build()));
      loader.finish();
    }
  }

  private static void fill(Database database) {
    database.write(tx -> {
      List.of(EVERY_TYPE, NOTES, DEEP, LOADED).forEach(tx::create);
      indexes().forEach(tx::create);
      List.of(ORDERS, FEED, Channel.of("dropped")).forEach(tx::create);
    });
    database.write(tx -> {
      IntStream.range(0, 5).forEach(id -> tx.insert(typedRow(id)));
      IntStream.range(0, DEEP_ROWS).forEach(id -> tx.insert(deepRow(id)));
      tx.insert(NOTES.row().set(NOTE, OVERFLOWING).build());
      tx.publish("orders", "first");
      tx.publish("orders", "second");
      tx.publish("dropped", "gone");
    });
    database.write(tx -> {
      tx.delete(typedRow(4));
      tx.drop(LOADED);
      tx.drop(Channel.of("dropped"));
      tx.insert(tx.addColumn(NOTES, PRICE).row().set(PRICE, numeric("9.5")).build());
      tx.forward("orders", "third".getBytes(UTF_8), "elsewhere");
      tx.setPosition(BILLING, 1);
      tx.setPosition(BROKER, 41);
    });
  }

  private static void checkDefinitions(ReadTransaction tx) {
    assertThat(tx.tables())
        .extracting(Table::name)
        .containsExactlyInAnyOrder("every_type", "notes", "deep");
    assertThat(tx.table("every_type")).isEqualTo(EVERY_TYPE);
    assertThat(tx.table("notes").columns()).containsExactly(SERIAL, NOTE, CODE, MADE, PRICE);
    assertThat(tx.indexes(EVERY_TYPE)).containsAll(indexes());
    assertThat(tx.channels()).containsExactlyInAnyOrder(ORDERS, FEED);
    for (Table table : tx.tables()) {
      tx.indexes(table)
          .forEach(index -> assertThat(tx.check(index)).as(index.name()).isEmpty());
    }
  }

  /** A look-up through an index encodes its key anew, so it notices a change of the key forms. */
  private static void checkEveryType(ReadTransaction tx) {
    assertThat(
            tx.scan(Scan.of(EVERY_TYPE)).toList().stream().map(Sample::valuesOf).toArray())
        .isEqualTo(IntStream.range(0, 4).mapToObj(id -> valuesOf(typedRow(id))).toArray());
    for (Index index : indexes()) {
      Column<?> first = index.keys().get(0).column();
      Column<Object> column = column(first.type());
      for (int id = 0; id < 3; id++) {
        Scan equal = Scan.of(index).where(column.is(VALUES.get(first.type()).get(id)));
        assertThat(ids(tx, equal)).as(index.name()).contains((long) id);
      }
      assertThat(ids(tx, Scan.of(index).where(column.isNull())))
          .as(index.name())
          .containsExactly(3L);
    }
  }

  private static void checkLargeRows(ReadTransaction tx) {
    List<Row> notes = tx.scan(Scan.of(tx.table("notes"))).toList();
    assertThat(notes).extracting(row -> row.get(NOTE)).containsExactly(OVERFLOWING, null);
    assertThat(notes).extracting(row -> row.get(CODE)).containsExactly("none", "none");
    assertThat(notes).extracting(row -> row.get(PRICE)).containsExactly(null, numeric("9.50"));
    List<Long> descending = ids(tx, Scan.of(DEEP).backward());
    assertThat(descending).hasSize(DEEP_ROWS);
    for (int id = 0; id < DEEP_ROWS; id++) {
      assertThat(descending.get(DEEP_ROWS - 1 - id)).isEqualTo(id);
      assertThat(tx.get(DEEP, deepRow(id).get(KEY)).orElseThrow().get(ID)).isEqualTo(id);
    }
  }

  private static void checkChannels(Database database) {
    try (Listener billing = database.resume(BILLING);
        Listener feed = database.listenFrom("changes", 0)) {
      assertThat(take(billing, 2))
          .extracting(each ->
              each.position() + " " + each.payload() + " " + each.origin().orElse("here"))
          .containsExactly("2 second here", "3 third elsewhere");
      assertThat(take(feed, 6).get(5).payload())
          .isEqualTo("{\"op\":\"delete\",\"key\":{\"id\":4},\"row\":null}");
    }
    try (ReadTransaction tx = database.beginRead()) {
      assertThat(tx.position(BROKER)).hasValue(41);
    }
  }

  /** Each type ascending and descending, and then the other options. */
  private static List<Index> indexes() {
    List<Index> indexes = new ArrayList<>();
    for (Type type : TYPES) {
      indexes.add(
          Index.builder(type + "_up", EVERY_TYPE).key(column(type).asc()).build());
      indexes.add(
          Index.builder(type + "_down", EVERY_TYPE).key(column(type).desc()).build());
    }
    indexes.add(Index.builder("mixed", EVERY_TYPE)
        .key(column(Type.TEXT).asc().nullsFirst(), column(Type.INT4).desc().nullsLast())
        .include(column(Type.NUMERIC), column(Type.UUID))
        .unique()
        .build());
    return indexes;
  }

  /** From 3 on, all its values are NULL. */
  private static Row typedRow(int id) {
    Row.Builder row = EVERY_TYPE.row().set(ID, (long) id);
    TYPES.forEach(type -> row.set(column(type), id < 3 ? VALUES.get(type).get(id) : null));
    return row.build();
  }

  private static Row deepRow(int id) {
    String key = "%03d%s%03d".formatted(id / 10, "k".repeat(1000), id);
    return DEEP.row().set(KEY, key).set(ID, (long) id).build();
  }

  /** As text, which also tells -0 from 0, and 1.5 from 1.50. */
  private static String valuesOf(Row row) {
    return Arrays.deepToString(
        IntStream.rangeClosed(0, TYPES.size()).mapToObj(row::get).toArray());
  }

  private static List<Long> ids(ReadTransaction tx, Scan scan) {
    return tx.scan(scan).toList().stream().map(row -> row.get(ID)).toList();
  }

  private static List<Notification> take(Listener listener, int count) {
    List<Notification> taken = new ArrayList<>();
    while (taken.size() < count) {
      List<Notification> batch = listener.poll(Duration.ofSeconds(30));
      assertThat(batch).as("what follows %s", taken).isNotEmpty();
      taken.addAll(batch);
    }
    return taken;
  }

  private static Column<Object> column(Type type) {
    return Column.of("a_" + type, type);
  }

  private static Numeric numeric(String digits) {
    return Numeric.of(new BigDecimal(digits));
  }

  private static Map.Entry<Type, List<Object>> values(Type type, Object... values) {
    return Map.entry(type, List.of(values));
  }
}
