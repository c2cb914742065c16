package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.BelfryException.Field;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.Loader;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Transactional;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RulesTest extends SqlTestBase {
  private Database database;

  @BeforeEach
  void define() {
    database = belfry.database("belfry");
    run("""
        CREATE TABLE parent (id int PRIMARY KEY, name text DEFAULT upper('x' || length(now()::text) * 0) CHECK (name <> ''));
        CREATE TABLE child (id serial PRIMARY KEY, parent int NOT NULL REFERENCES parent DEFERRABLE);
        CREATE UNIQUE INDEX named ON parent (lower(name)) WHERE id < 100;
        INSERT INTO parent VALUES (1, 'a')""");
  }

  @Test
  void failuresHaveTheShapesAndFieldsThatFrameworksRead() {
    BelfryException orphan = assertFails("23503", "INSERT INTO child (parent) VALUES (7)");
    assertThat(orphan)
        .hasMessageContaining("violates foreign key constraint \"child_parent_fkey\"");
    assertThat(fields(orphan, Field.SCHEMA, Field.TABLE, Field.CONSTRAINT, Field.DETAIL))
        .containsExactly(
            "public",
            "child",
            "child_parent_fkey",
            "Key (parent)=(7) is not present in table \"parent\".");
    BelfryException duplicate = assertFails("23505", "INSERT INTO parent VALUES (2, 'A')");
    assertThat(duplicate).hasMessageContaining("violates unique constraint \"named\"");
    assertThat(duplicate.field(Field.DETAIL)).hasValue("Key (lower(name))=(a) already exists.");
    assertThat(fields(
            assertFails("23514", "INSERT INTO parent VALUES (2, '')"),
            Field.CONSTRAINT,
            Field.DETAIL))
        .containsExactly("parent_name_check", "Failing row contains (2, ).");
    assertThat(fields(
            assertFails("23502", "INSERT INTO child DEFAULT VALUES"), Field.TABLE, Field.COLUMN))
        .containsExactly("child", "parent");
  }

  @Test
  void javaCallsAndLoadsObeyTheRules() {
    run("""
        CREATE TABLE log (entry text);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO log VALUES (TG_OP); RETURN NULL; END$$;
        CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON parent FOR EACH ROW EXECUTE FUNCTION note()""");
    try (WriteTransaction tx = database.beginWrite(Isolation.READ_COMMITTED)) {
      Table parent = tx.table("parent");
      Table child = tx.table("child");
      Row second = tx.insert(parent.row().set(0, 2).build());
      assertThat(second.get(1)).isEqualTo("X0");
      assertCode("23505", () -> tx.insert(parent.row().set(0, 3).build()));
      assertCode(
          "23514", () -> tx.update(second, row -> row.toBuilder().set(1, "").build()));
      tx.upsert(parent.row().set(0, 2).set(1, "b").build());
      try (Loader loader = tx.load(child)) {
        loader.add(child.row().set(1, 2).build());
        loader.add(child.row().set(1, 9).build());
        assertCode("23503", loader::finish);
      }
      tx.insert(child.row().set(1, 1).build());
      assertCode("23503", () -> tx.delete(tx.get(parent, 1).orElseThrow()));
      assertCode("0A000", () -> tx.truncate(parent));
      tx.delete(second);
      tx.commit();
    }
    assertThat(run("SELECT string_agg(entry, ' '), (SELECT count(*) FROM child) FROM log"))
        .containsExactly("INSERT UPDATE DELETE|1");
  }

  @Test
  void deferredCheckFailsAJavaCommitUnlessItsRowWasRolledBack() {
    run("ALTER TABLE child ALTER CONSTRAINT child_parent_fkey INITIALLY DEFERRED");
    try (WriteTransaction tx = database.beginWrite(Isolation.READ_COMMITTED)) {
      Savepoint before = tx.savepoint();
      tx.insert(tx.table("child").row().set(1, 8).build());
      before.rollback();
      tx.commit();
    }
    for (Transactional writer : List.of(database, sql.session())) {
      assertCode(
          "23503",
          () -> writer.write(tx -> tx.insert(tx.table("child").row().set(1, 8).build())));
    }
    assertThat(run("TABLE child")).isEmpty();
  }

  @Test
  void rulesAndIndexesOutliveARestartAndServeThePlanner() {
    run("INSERT INTO parent SELECT n, 'N' || n FROM generate_series(2, 2000) n");
    belfry.close();
    open();
    assertFails("23505", "INSERT INTO parent VALUES (0, 'n7')");
    assertThat(String.join(
            "\n", run("EXPLAIN SELECT * FROM parent WHERE lower(name) = 'n7' AND id < 50")))
        .contains("named");
    assertThat(run("SELECT id FROM parent WHERE lower(name) = 'n700'")).containsExactly("700");
    try (ReadTransaction tx = belfry.database("belfry").beginRead()) {
      Index index = tx.findIndex("named").orElseThrow();
      assertThat(tx.check(index)).isEmpty();
      assertThat(tx.scan(Scan.of(index)).toList()).hasSize(99);
    }
  }

  @Test
  void cascadeOfAnyDepthAndManyRowsNeedLittleMemory() {
    run("""
        SET work_mem = '64kB';
        CREATE TABLE chain (id int PRIMARY KEY, previous int UNIQUE REFERENCES chain ON DELETE CASCADE);
        INSERT INTO chain SELECT n, nullif(n - 1, 0) FROM generate_series(1, 5000) n;
        DELETE FROM chain WHERE id = 2""");
    assertThat(run("TABLE chain")).containsExactly("1|null");
  }

  @Test
  void spilledRowsOfSeveralPartitionsAreEachChangedInTheirOwn() {
    run("""
        CREATE TABLE whole (id int PRIMARY KEY, n int) PARTITION BY HASH (id);
        CREATE TABLE even PARTITION OF whole FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE odd PARTITION OF whole FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO whole SELECT n, n FROM generate_series(1, 3000) n;
        SET work_mem = '64kB'; SET enable_hashjoin = off; SET enable_nestloop = off; SET enable_indexjoin = off""");
    assertThat(run("UPDATE whole SET n = 0 FROM generate_series(1, 3000) g WHERE g = n"))
        .containsExactly("UPDATE 3000");
    run("CREATE INDEX ON whole (n) WHERE id % 100 = 0");
    assertThat(String.join("\n", run("EXPLAIN SELECT * FROM whole WHERE id % 100 = 0")))
        .contains("odd_n_idx");
  }

  @Test
  void copyLeavesGeneratedColumnsOut() {
    run("ALTER TABLE parent ADD twice int GENERATED ALWAYS AS (id * 2) STORED");
    assertThat(run("COPY parent TO STDOUT")).containsExactly("1\ta\n");
  }

  @Test
  void whoeverComesSecondToAKeySeesWhatTheFirstCommitted() {
    SqlSession other = SqlSession.open(belfry, "belfry");
    run(
        "CREATE TABLE seat (place int UNIQUE INITIALLY DEFERRED); INSERT INTO parent VALUES (2, 'b')");
    String[][] races = {
      {"INSERT INTO child (parent) VALUES (1)", "DELETE FROM parent WHERE id = 1", "ERROR 23503"},
      {"DELETE FROM child", "DELETE FROM parent WHERE id = 1", ""},
      {"UPDATE parent SET id = 3", "INSERT INTO child (parent) VALUES (2)", "ERROR 23503"},
      {
        "INSERT INTO seat VALUES (1); SET CONSTRAINTS ALL IMMEDIATE",
        "INSERT INTO seat VALUES (1)",
        "ERROR 23505"
      }
    };
    for (String[] race : races) {
      run("BEGIN; " + race[0]);
      CompletableFuture<List<String>> second = Sessions.start(belfry, other, race[1]);
      assertThat(second).as(race[1]).isNotDone();
      run("COMMIT");
      assertThat(second.join()).as(race[1]).containsExactly(race[2]);
    }
    run(other, "BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE child");
    run("INSERT INTO child (parent) VALUES (3)");
    assertFails("23503", other, "DELETE FROM parent");
  }

  @Test
  void aChildThatHasComeToAParentSinceTheSnapshotKeepsIt() {
    SqlSession other = SqlSession.open(belfry, "belfry");
    run("INSERT INTO parent VALUES (2, 'b'); INSERT INTO child (parent) VALUES (1)");
    run(other, "BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE child");
    run("UPDATE child SET parent = 2");
    assertFails("23503", other, "DELETE FROM parent WHERE id = 2");
  }

  @Test
  void concurrentWritersThatAreKilledLeaveNoOrphan() throws Exception {
    run("""
        CREATE TABLE toy (owner int REFERENCES parent ON DELETE CASCADE ON UPDATE CASCADE INITIALLY DEFERRED);
        CREATE INDEX ON toy (owner); DROP INDEX named""");
    AtomicInteger left = new AtomicInteger(Integer.getInteger("belfry.rules.transactions", 1500));
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> writers = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      Random random = new Random(seed);
      writers.add(threads.submit(() -> {
        while (left.get() > 0) {
          writeUntilKilled(random, left);
        }
      }));
    }
    for (Future<?> writer : writers) {
      writer.get();
    }
    threads.shutdown();
    assertNoOrphan(sql);
  }

  private void writeUntilKilled(Random random, AtomicInteger left) {
    List<String> statements = List.of(
        "INSERT INTO parent VALUES (%d, 'p') ON CONFLICT DO NOTHING",
        "INSERT INTO child (parent) VALUES (%d)",
        "INSERT INTO toy VALUES (%d)",
        "UPDATE child SET parent = %2$d WHERE parent = %1$d",
        "UPDATE parent SET id = %2$d WHERE id = %1$d",
        "DELETE FROM child WHERE parent = %d",
        "DELETE FROM parent WHERE id = %d");
    try (SqlSession session = SqlSession.open(belfry, "belfry")) {
      answer(session, "SET synchronous_commit = off; SET application_name = writer");
      while (!session.session().isClosed() && left.decrementAndGet() > 0) {
        StringJoiner script = new StringJoiner("; ", "", "; COMMIT");
        script.add("BEGIN ISOLATION LEVEL "
            + List.of("READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE").get(random.nextInt(3)));
        random
            .ints(2, 0, statements.size())
            .forEach(
                i -> script.add(statements.get(i).formatted(random.nextInt(4), random.nextInt(4))));
        assertThat(answer(session, script.toString()).get(0))
            .matches("|ERROR (2350[35]|40001|40P01|" + SqlState.CLOSED + ")");
        answer(session, "ROLLBACK");
        assertNoOrphan(session);
        if (random.nextInt(20) == 0) {
          belfry.management().sessions().rows().stream()
              .filter(
                  row -> row.get(2).toString().contains("writer") && !row.get(3).equals("idle"))
              .findAny()
              .ifPresent(row -> belfry.management().disconnect((Integer) row.get(0)));
        }
      }
    }
  }

  private static void assertNoOrphan(SqlSession session) {
    assertThat(answer(
            session,
            "SELECT parent FROM child UNION SELECT owner FROM toy EXCEPT SELECT id FROM parent"))
        .hasSize(1);
  }

  private static void assertCode(String code, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            BelfryException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  private static List<String> fields(BelfryException failure, Field... wanted) {
    return Stream.of(wanted).map(field -> failure.field(field).orElse("")).toList();
  }
}
