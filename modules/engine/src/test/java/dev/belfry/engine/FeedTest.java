package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.load;
import static dev.belfry.engine.Fixtures.plus;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Feed;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.LockWait;
import dev.belfry.api.Notification;
import dev.belfry.api.Numeric;
import dev.belfry.api.Retention;
import dev.belfry.api.Row;
import dev.belfry.api.RowChange;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Change feeds, as JSON and as a snapshot with its changes. */
class FeedTest extends ChannelTestBase {
  private static final Channel CHANGES = Channel.feed("changes", ACCOUNTS);

  @Test
  void whatIsForwardedToAFeedDoesNotHideTheChangesBehindIt() {
    db.createIfAbsent(CHANGES);
    try (Feed feed = db.openFeed("changes")) {
      db.write(tx -> tx.forward("changes", new byte[Notification.MAX_PAYLOAD_BYTES], "elsewhere"));
      insert(1);
      assertThat(feed.poll(Duration.ZERO)).map(RowChange::op).containsExactly("insert");
    }
  }

  @Test
  void publishesEachCommittedChangeAsJson() {
    db.createIfAbsent(CHANGES);
    db.write(tx -> {
      Row row = tx.insert(account(1));
      tx.upsert(row);
      tx.upsert(row);
      Savepoint point = tx.savepoint();
      tx.delete(row);
      point.rollback();
      assertFails(SqlState.UNIQUE_VIOLATION, () -> tx.insert(account(5, "c1", 0)));
      tx.update(row, old -> account(2));
      tx.truncate(ACCOUNTS);
    });
    String first = "'key':{'id':1},'row':{'id':1,'code':'c1','cents':100}}";
    assertThat(replay("changes", 0))
        .map(json -> json.replace('"', '\''))
        .containsExactly(
            "1 {'op':'insert'," + first,
            "2 {'op':'update'," + first,
            "3 {'op':'update'," + first,
            "4 {'op':'delete','key':{'id':1},'row':null}",
            "5 {'op':'insert','key':{'id':2},'row':{'id':2,'code':'c2','cents':100}}",
            "6 {'op':'truncate','key':null,'row':null}");
  }

  @Test
  void spellsEveryTypeAndKeysARowByItsIdIfNeedBe() {
    Object[] values = {
      true,
      (short) 1,
      2,
      3L,
      Double.NaN,
      Numeric.of(new BigDecimal("1.50")),
      "\"\\\n\u0001é",
      new byte[] {1, -1},
      new UUID(0, 1),
      LocalDate.of(-43, 3, 15),
      LocalDateTime.MAX,
      Instant.parse("2020-01-02T03:04:05.060Z")
    };
    Table all = Table.builder("all")
        .columns(Stream.of(Type.values())
            .filter(type -> type != Type.CUSTOM)
            .<Column<?>>map(type -> Column.of(type.toString(), type))
            .toList())
        .build();
    db.createIfAbsent(all);
    db.createIfAbsent(Channel.feed("changes", all));
    Row.Builder row = all.row();
    IntStream.range(0, values.length).forEach(i -> row.set(i, values[i]));
    db.write(tx -> tx.insert(row.build()));
    assertThat(replay("changes", 0)).containsExactly("""
        1 {"op":"insert","key":{"_row":1},"row":{"bool":true,"int2":1,"int4":2,"int8":3,\
        "float8":"NaN","numeric":1.50,"text":"\\"\\\\\\n\\u0001é","bytea":"\\\\x01ff",\
        "uuid":"00000000-0000-0000-0000-000000000001","date":"0044-03-15 BC",\
        "timestamp":"infinity","timestamptz":"2020-01-02T03:04:05.06+00:00"}}""");
  }

  @Test
  void aRowTooLargeForJsonIsNamedAndAFeedStillGetsItWhole() {
    Column<String> body = Column.text("body");
    Table notes = Table.builder("notes").columns(ID, body).primaryKey(ID).build();
    db.createIfAbsent(notes);
    db.createIfAbsent(Channel.feed("changes", notes));
    String text = "x".repeat(Notification.MAX_PAYLOAD_BYTES + 1);
    try (Feed feed = db.openFeed("changes")) {
      db.write(tx -> tx.insert(notes.row().set(ID, 1L).set(body, text).build()));
      assertThat(feed.poll(PATIENCE).get(0).row().orElseThrow().get(body)).isEqualTo(text);
    }
    assertThat(replay("changes", 0))
        .containsExactly("1 {\"op\":\"insert\",\"key\":{\"id\":1},\"oversized\":true}");
  }

  @Test
  void loadsAndNewDefinitionsLeaveNoGap() {
    Table loose = Table.builder("accounts").columns(ID, CODE, CENTS).build();
    db.write(tx -> {
      tx.drop(ACCOUNTS);
      tx.create(loose);
      tx.insert(account(0));
      tx.create(CHANGES);
    });
    Column<Integer> tier = Column.int4("tier").withDefault(3);
    List<Consumer<WriteTransaction>> steps = List.of(
        tx -> load(tx, LongStream.range(1, 10)),
        tx -> tx.addPrimaryKey(loose, List.of(ID)),
        tx -> tx.addColumn(ACCOUNTS, tier),
        tx -> load(tx, LongStream.range(10, 6000)),
        tx -> {
          tx.forward("changes", new byte[1], "elsewhere");
          tx.truncate(ACCOUNTS);
          tx.insert(account(1));
        });
    try (Feed feed = db.openFeed("changes")) {
      Map<List<Object>, Row> copy = snapshotOf(feed);
      for (Consumer<WriteTransaction> step : steps) {
        db.write(step);
        feed.poll(PATIENCE).forEach(change -> change.applyTo(copy));
        assertThat(copy.values().stream().map(Row::toString).sorted().toList())
            .isEqualTo(rows().stream().map(Row::toString).sorted().toList());
      }
    }
  }

  @Test
  void onlyControlCharactersAreEscaped() {
    db.createIfAbsent(CHANGES);
    db.write(tx -> tx.insert(account(1, "\b\f\t\u001f/\u007f\u2028\ud83d\udd14", 0)));
    assertThat(replay("changes", 0).get(0))
        .contains("\"\\u0008\\u000c\\t\\u001f/\u007f\u2028\ud83d\udd14\"");
  }

  @Test
  void creatingAFeedWaitsForWritersAndOlderTransactionsThenPublish() throws Exception {
    try (WriteTransaction writer = begin();
        WriteTransaction old = db.beginWrite(Isolation.REPEATABLE_READ)) {
      assertThat(Fixtures.ids(old)).isEmpty();
      writer.insert(account(1));
      Future<?> creation = blocked(Executors.callable(() -> db.createIfAbsent(CHANGES)));
      writer.commit();
      resultOf(creation);
      old.insert(account(2));
      old.commit();
    }
    assertThat(replay("changes", 0)).singleElement().asString().contains("\"c2\"");
  }

  @Test
  void aFeedGuardsItsTableAndItsChannelAndSaysWhenItEnds() {
    db.createIfAbsent(CHANGES.retain(Retention.none()));
    assertFails(SqlState.DEPENDENT_OBJECTS, () -> db.write(tx -> tx.drop(ACCOUNTS)));
    assertFails(SqlState.WRONG_STATE, () -> send("changes", "forged"));
    assertFails(SqlState.WRONG_STATE, () -> replay("changes", 0));
    assertFails(SqlState.WRONG_STATE, () -> db.write(tx -> tx.alter(CHANGES)));
    assertFails(
        SqlState.UNKNOWN_TABLE,
        () -> db.createIfAbsent(Channel.feed("other", Fixtures.tableNamed("absent"))));
    try (Feed feed = db.openFeed("changes");
        Listener plain = db.listen("changes")) {
      insert(1);
      db.write(tx -> {
        tx.insert(account(2));
        tx.drop(CHANGES);
        tx.create(CHANGES);
        tx.insert(account(3));
      });
      assertThat(feed.poll(PATIENCE)).extracting(RowChange::key).containsExactly(List.of(1L));
      assertFails(SqlState.UNKNOWN_OBJECT, () -> feed.poll(PATIENCE));
      assertThat(heard(plain).get(2)).contains("\"drop\"");
    }
    assertThat(replay("changes", 0)).singleElement().asString().contains("\"c3\"");
    assertThat(statistic("sessions")).isZero();
  }

  /** Transfers keep the total, so a copy that ever has another was torn. */
  @ParameterizedTest
  @ValueSource(strings = {"none", "1MB"})
  void copiesOpenedUnderWritersAndSwapsAreNeverTornAndEndEqualToTheTable(String retention)
      throws Exception {
    int accounts = 40;
    insert(LongStream.range(0, accounts).toArray());
    db.createIfAbsent(CHANGES.retain(Retention.parse(retention)));
    AtomicBoolean stop = new AtomicBoolean();
    AtomicLong commits = new AtomicLong();
    List<Future<?>> writers = IntStream.range(0, 3)
        .<Future<?>>mapToObj(seed -> threads.submit(() -> {
          for (Random random = new Random(seed); !stop.get(); commits.incrementAndGet()) {
            long from = random.nextInt(accounts - 1);
            long to = from + 1 + random.nextInt(accounts - 1 - (int) from);
            db.write(tx -> {
              tx.update(account(from), row -> plus(row, -7));
              Row target = tx.lock(account(to), LockWait.WAIT).orElseThrow();
              tx.delete(target);
              tx.insert(plus(target, 7));
            });
          }
        }))
        .toList();

    List<Map<List<Object>, Row>> copies = new ArrayList<>();
    List<Subscription> subscriptions = new ArrayList<>();
    for (String swap : List.of(
        "queue memory",
        "index memory",
        "registry direct",
        "scan handoff",
        "registry database",
        "index nbtree",
        "queue paged",
        "registry channel")) {
      Feed feed = db.openFeed("changes");
      Map<List<Object>, Row> copy = snapshotOf(feed);
      copies.add(copy);
      subscriptions.add(feed.subscribe(threads, commit -> {
        // A gap or a repeat would show as a step of another size.
        assertThat(copy.get(commit.get(0).key()).get(CENTS) - 7)
            .isEqualTo(commit.get(0).row().orElseThrow().get(CENTS));
        commit.forEach(change -> change.applyTo(copy));
        assertThat(copy.values().stream().mapToLong(row -> row.get(CENTS)).sum())
            .isEqualTo(100L * accounts);
      }));
      belfry.management().usePlugin(swap.split(" ", 2)[0], swap.split(" ", 2)[1]);
      long enough = commits.get() + Integer.getInteger("belfry.feed.commits", 50);
      awaitOrFail("more commits", () -> commits.get() >= enough);
    }
    stop.set(true);
    for (Future<?> writer : writers) {
      resultOf(writer);
    }
    Set<Row> table = Set.copyOf(rows());
    awaitOrFail(
        "equal copies",
        () -> subscriptions.stream().anyMatch(each -> each.failure().isPresent())
            || copies.stream().allMatch(copy -> Set.copyOf(copy.values()).equals(table)));
    assertThat(subscriptions).map(Subscription::failure).containsOnly(Optional.empty());
  }

  private List<Row> rows() {
    return db.read(tx -> tx.scan(Scan.of(ACCOUNTS)).toList());
  }

  private static Map<List<Object>, Row> snapshotOf(Feed feed) {
    Map<List<Object>, Row> copy = new ConcurrentHashMap<>();
    feed.snapshot().forEach(row -> copy.put(feed.keyOf(row), row));
    return copy;
  }
}
