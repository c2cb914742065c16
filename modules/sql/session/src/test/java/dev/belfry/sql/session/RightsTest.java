package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Notification;
import dev.belfry.api.Table;
import dev.belfry.sql.user.User;
import dev.belfry.sql.user.Users;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a user may and may not do with the objects of another. */
class RightsTest extends SqlTestBase {
  /** Each is refused to a user who has been granted nothing. */
  private static final String FORBIDDEN = """
      SELECT * FROM secret
      SELECT count(*) FROM secret
      SELECT 1 WHERE EXISTS (SELECT FROM secret)
      WITH s AS (TABLE secret) SELECT 1
      EXPLAIN SELECT FROM secret
      COPY secret TO STDOUT
      COPY secret FROM STDIN
      INSERT INTO secret VALUES (9, 'x')
      UPDATE secret SET word = 'x'
      DELETE FROM secret
      MERGE INTO secret USING (SELECT) s ON true WHEN MATCHED THEN DELETE
      TRUNCATE secret
      BEGIN; LOCK secret IN ACCESS SHARE MODE
      BEGIN; DECLARE c CURSOR FOR TABLE secret
      PREPARE p AS TABLE secret; EXECUTE p
      DO 'BEGIN PERFORM FROM secret; END'
      SELECT peek()
      SELECT * FROM shown
      DELETE FROM shown
      SELECT * FROM kept
      REFRESH MATERIALIZED VIEW kept
      SELECT nextval('counter')
      SELECT setval('counter', 5)
      SELECT * FROM counter
      SELECT * FROM vault.gold
      SELECT hidden()
      CALL wipe()
      CREATE TEMP TABLE copied AS TABLE secret
      CREATE TEMP TABLE copied (LIKE secret)
      CREATE TEMP VIEW mine AS TABLE secret; SELECT * FROM mine
      CREATE TABLE mine ()
      CREATE VIEW mine AS SELECT
      CREATE SEQUENCE mine
      CREATE TYPE mine AS ENUM ()
      CREATE FUNCTION mine() RETURNS int RETURN 1
      CREATE SCHEMA mine
      CREATE EXTENSION pgcrypto
      CREATE INDEX ON secret (word)
      CREATE OR REPLACE VIEW shown AS TABLE secret
      CREATE CHANNEL mine FOR TABLE secret
      CREATE CHANNEL mine
      ALTER TABLE secret ADD extra int
      ALTER TABLE secret OWNER TO eve
      ALTER TABLE secret RENAME TO open
      ALTER INDEX secret_pkey RENAME TO open
      ALTER SEQUENCE counter RESTART
      ALTER VIEW shown SET (security_invoker = on)
      ALTER TYPE mood ADD VALUE 'sly'
      ALTER FUNCTION peek SECURITY DEFINER
      ALTER SCHEMA vault RENAME TO open
      ALTER CHANNEL changes RETAIN '1 hour'
      CREATE TEMP TABLE probe (id int REFERENCES secret)
      CREATE TRIGGER spy AFTER INSERT ON secret EXECUTE FUNCTION tell()
      ALTER TABLE secret ADD CHECK (id > 0)
      ALTER TABLE secret DISABLE TRIGGER USER
      DROP INDEX by_word
      CREATE TEMP TABLE part PARTITION OF secret DEFAULT
      CREATE TEMP TABLE whole (id int) PARTITION BY LIST (id); ALTER TABLE whole ATTACH PARTITION secret DEFAULT
      CREATE TRIGGER spy INSTEAD OF INSERT ON shown FOR EACH ROW EXECUTE FUNCTION tell()
      CREATE DOMAIN mine AS int
      ALTER DOMAIN amount SET NOT NULL
      DROP DOMAIN amount
      SET session_replication_role = replica
      COMMENT ON TABLE secret IS 'x'
      COMMENT ON COLUMN secret.word IS 'x'
      COMMENT ON FUNCTION peek IS 'x'
      COMMENT ON DATABASE belfry IS 'x'
      DROP TABLE secret CASCADE
      DROP VIEW shown
      DROP SEQUENCE counter
      DROP TYPE mood
      DROP FUNCTION peek
      DROP SCHEMA vault CASCADE
      DROP SCHEMA public CASCADE
      DROP CHANNEL changes
      DROP SUBSCRIPTION reader ON changes
      DROP OWNED BY belfry
      REASSIGN OWNED BY belfry TO eve
      LISTEN changes
      LISTEN changes FROM 0
      SELECT belfry_set_position('changes', 'reader', 1)
      SELECT belfry_acknowledge('changes', 'mine', 1, 1)
      GRANT SELECT ON secret TO eve
      GRANT belfry TO eve
      ALTER DEFAULT PRIVILEGES FOR ROLE belfry GRANT SELECT ON TABLES TO eve
      CREATE USER mallory
      ALTER USER eve SUPERUSER
      ALTER USER ann PASSWORD 'x'
      ALTER USER ann SET search_path = vault
      DROP USER ann
      SET ROLE ann
      SET SESSION AUTHORIZATION ann
      SELECT set_config('role', 'belfry', false)
      CREATE DATABASE mine
      DROP DATABASE belfry
      ALTER DATABASE belfry OWNER TO eve
      ALTER DATABASE belfry SET work_mem = 100
      ALTER SYSTEM SET queue = 'memory'
      CHECKPOINT
      SELECT pg_terminate_backend(current_setting('app.victim')::int)""";

  private SqlSession eve;

  @BeforeEach
  void createObjects() {
    run("""
        CREATE USER ann; CREATE USER eve;
        CREATE TABLE secret (id int PRIMARY KEY, word text);
        CREATE CHANNEL changes FOR TABLE secret;
        INSERT INTO secret VALUES (1, 'public'), (2, 'private');
        CREATE VIEW shown WITH (security_barrier = true) AS SELECT * FROM secret WHERE id % 2 = 1;
        CREATE MATERIALIZED VIEW kept AS TABLE secret;
        CREATE INDEX by_word ON secret (word);
        CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE SEQUENCE counter;
        CREATE DOMAIN amount AS int;
        CREATE TYPE mood AS ENUM ('calm');
        CREATE SCHEMA vault CREATE TABLE gold ();
        GRANT SELECT ON vault.gold TO eve;
        CREATE FUNCTION peek() RETURNS int8 LANGUAGE sql AS 'SELECT count(*) FROM secret';
        CREATE FUNCTION hidden() RETURNS int RETURN 1;
        CREATE PROCEDURE wipe() LANGUAGE sql SECURITY DEFINER AS 'DELETE FROM secret';
        REVOKE EXECUTE ON ROUTINE hidden, wipe FROM PUBLIC""");
    run("SELECT belfry_set_position('changes', 'reader', 0)");
    eve = SqlSession.open(belfry, "belfry", "eve");
  }

  @Test
  void aUserWithoutTheRightIsShownNothingAndChangesNothing() {
    run(eve, "SET app.victim = " + sql.session().id());
    assertThat(FORBIDDEN.lines().filter(statement -> {
          List<String> answer = answer(eve, statement);
          run(eve, "ROLLBACK");
          return !answer.equals(List.of("ERROR 42501"));
        }))
        .isEmpty();
    assertThat(run("TABLE secret")).containsExactly("1|public", "2|private");
  }

  @Test
  void noViewOfTheCatalogShowsWhatAnotherUserHasStoredOrSaid() {
    run("UPDATE secret SET word = 'hushed'; SELECT setval('counter', 31337421); ANALYZE");
    run("CREATE USER bob PASSWORD 'hushed'; PREPARE said AS SELECT 'hushed'");
    List<String> views = run(
        eve,
        "SELECT oid::regclass FROM pg_class WHERE relkind IN ('r', 'v')"
            + " AND relnamespace::regnamespace::text IN ('pg_catalog', 'information_schema')");
    assertThat(views).contains("pg_stat_activity", "pg_sequences", "information_schema.columns");
    for (String view : views) {
      assertThat(run(eve, "TABLE " + view))
          .as(view)
          .noneMatch(row -> row.matches("(?s).*(hushed|31337421|SCRAM-SHA-256\\$).*"));
    }
    assertThat(run(eve, "SELECT 1 FROM information_schema.columns WHERE table_name = 'secret'"))
        .isEmpty();
  }

  @Test
  void aPreparedStatementFollowsItsUsersRights() {
    run("CREATE ROLE readers; GRANT SELECT ON secret TO readers; GRANT readers TO eve");
    run(eve, "PREPARE p AS SELECT word FROM secret WHERE id = 1");
    assertThat(run(eve, "EXECUTE p")).containsExactly("public");
    run("REVOKE SELECT ON secret FROM readers");
    assertFails("42501", eve, "EXECUTE p");
    run("ALTER TABLE secret OWNER TO readers");
    assertThat(run(eve, "EXECUTE p")).containsExactly("public");
    run("REVOKE readers FROM eve");
    assertFails("42501", eve, "EXECUTE p");
  }

  @Test
  void aWriteThatReadsColumnsNeedsSelect() {
    run("GRANT INSERT, UPDATE, DELETE ON secret TO eve");
    assertThat(belfry
            .database("belfry")
            .<List<RuleSummary>>read(
                transaction -> RuleSummary.of(transaction.table("secret"), transaction)))
        .contains(new RuleSummary("privileges", "eve", "insert, update, delete"));
    assertThat(run(
            eve,
            "INSERT INTO secret VALUES (3) ON CONFLICT DO NOTHING; UPDATE secret SET word = 'x'"))
        .containsExactly("UPDATE 3");
    for (String reading : List.of(
        "UPDATE secret SET word = word",
        "DELETE FROM secret WHERE id = 1",
        "DELETE FROM secret RETURNING old.*",
        "UPDATE secret s SET (word) = (SELECT s.word)",
        "DELETE FROM secret s WHERE EXISTS (SELECT WHERE s IS NULL)")) {
      assertFails("42501", eve, reading);
    }
  }

  @Test
  void aViewAndADefinersFunctionLendTheirOwnersRights() {
    run("GRANT SELECT ON shown TO eve; ALTER FUNCTION peek SECURITY DEFINER");
    assertThat(run(eve, "SELECT word, peek() FROM shown WHERE 1 / (id - 2) < 0"))
        .containsExactly("public|2");
    run("ALTER VIEW shown SET (security_invoker = on)");
    assertFails("42501", eve, "TABLE shown");
    run(
        "CREATE FUNCTION escape() RETURNS text SECURITY DEFINER RETURN set_config('role', 'ann', false)");
    assertFails("42501", "SELECT escape()");
  }

  @Test
  void aGrantThatWasPassedOnGoesWithItsSource() {
    run(
        "GRANT SELECT ON secret TO ann WITH GRANT OPTION; SET ROLE ann; GRANT SELECT ON secret TO eve; RESET ROLE");
    assertThat(run(eve, "SELECT peek()")).containsExactly("2");
    assertFails("2BP01", "REVOKE SELECT ON secret FROM ann");
    assertFails("2BP01", "DROP USER ann");
    run("DROP OWNED BY ann; DROP USER ann");
    assertFails("42501", eve, "SELECT peek()");
  }

  @Test
  void newObjectsGetTheirOwnersDefaults() {
    run(
        "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO eve; CREATE TABLE later AS SELECT 7");
    assertThat(run(eve, "TABLE later")).containsExactly("7");
    run("CREATE DATABASE hers OWNER ann");
    run(
        "REVOKE CONNECT ON DATABASE hers FROM PUBLIC; ALTER ROLE ann IN DATABASE hers SET app.name = 'Ann'");
    assertThat(run(SqlSession.open(belfry, "hers", "ann"), "CREATE TABLE t (); SHOW app.name"))
        .containsExactly("Ann");
    assertThatThrownBy(() -> SqlSession.open(belfry, "hers", "eve"))
        .hasMessageContaining("permission denied");
  }

  @Test
  void aDroppedRolesSessionDoesNotBecomeItsNamesake() {
    run("CREATE ROLE aide; GRANT aide TO eve");
    run(eve, "SET ROLE aide");
    run("DROP ROLE aide; CREATE ROLE aide SUPERUSER");
    assertFails("42501", eve, "TABLE secret");
    run(eve, "RESET ROLE");
    run("DROP OWNED BY eve; DROP USER eve; CREATE USER eve SUPERUSER");
    assertFails("42501", eve, "TABLE secret");
    assertFails("42501", eve, "SET ROLE belfry");
  }

  @Test
  void rolesChangeWithTheirTransaction() {
    run(
        "BEGIN; CREATE USER bob; SAVEPOINT s; CREATE USER tom; ROLLBACK TO s; GRANT SELECT ON secret TO bob");
    assertThat(Users.of(belfry).names()).containsExactly("ann", "eve");
    run("COMMIT");
    assertThat(Users.of(belfry).names()).containsExactly("ann", "bob", "eve");
  }

  @Test
  void rolesStayAsTheyWereIfTheirTransactionFailsToCommit() {
    SqlSession other = SqlSession.open(belfry, "belfry");
    String begin =
        "BEGIN ISOLATION LEVEL SERIALIZABLE; TABLE secret; DELETE FROM secret WHERE id = ";
    run(begin + "1; CREATE USER bob; ALTER USER eve SUPERUSER; DROP USER ann");
    run(other, begin + "2; COMMIT");
    assertFails("40001", "COMMIT");
    assertThat(Users.of(belfry).names()).containsExactly("ann", "eve");
    assertFails("42501", eve, "TABLE secret");

    run(
        "BEGIN; CREATE USER bob; CREATE TABLE his AS SELECT 1; ALTER TABLE his OWNER TO bob; COMMIT");
    close();
    open();
    assertThat(run(SqlSession.open(belfry, "belfry", "bob"), "TABLE his")).containsExactly("1");
  }

  @Test
  void aTriggerOfTheJavaApiIsRefusedAChangeOfRoles() {
    run("""
        CREATE FUNCTION enrol() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN CREATE USER bob; RETURN NULL; END';
        CREATE TRIGGER enrol AFTER INSERT ON secret EXECUTE FUNCTION enrol()""");
    assertThatThrownBy(() -> belfry
            .database("belfry")
            .write(java -> java.insert(java.table("secret").row().set(0, 3).build())))
        .hasMessageContaining("cannot change roles");
  }

  @Test
  void aDatabaseHasNothingOfAnEarlierOneOfItsName() {
    run("CREATE DATABASE hers OWNER ann IS_TEMPLATE true");
    run("REVOKE CONNECT ON DATABASE hers FROM PUBLIC; ALTER DATABASE hers SET app.name = 'Ann'");
    try (SqlSession ann = SqlSession.open(belfry, "hers", "ann")) {
      run(ann, "COMMENT ON DATABASE hers IS 'mine'");
    }
    run("BEGIN; GRANT CREATE ON DATABASE hers TO ann, eve");
    belfry.dropDatabase("hers");
    belfry.createDatabase("hers");
    run("COMMIT");

    assertThat(run(SqlSession.open(belfry, "hers", "eve"), """
            SELECT datdba::regrole, datistemplate, datacl, shobj_description(oid, 'pg_database'),
              current_setting('app.name', true) FROM pg_database WHERE datname = 'hers'"""))
        .containsExactly("belfry|f|null|null|null");
    run("ALTER DATABASE hers SET app.size = 1; DROP USER ann");
    assertThat(run("SELECT setconfig FROM pg_db_role_setting")).containsExactly("{app.size=1}");
  }

  @Test
  void aPatternHearsOnlyTheFeedsThatItsUserMayRead() {
    run(eve, "LISTEN LIKE 'c%'");
    run("DELETE FROM secret WHERE id = 2; NOTIFY chat");
    List<Notification> sent = eve.session().listener().poll(Duration.ofSeconds(10));
    assertThat(eve.audible(sent)).extracting(Notification::channel).containsExactly("chat");
    run("GRANT SELECT ON secret TO eve");
    assertThat(eve.audible(sent))
        .extracting(Notification::channel)
        .containsExactly("changes", "chat");
  }

  @Test
  void aDefinersSettingsAreMadeWithItsOwnersRights() {
    run(
        "CREATE FUNCTION mode() RETURNS text SECURITY DEFINER SET session_replication_role = replica RETURN current_setting('session_replication_role')");

    assertThat(run(eve, "SELECT mode()")).containsExactly("replica");
    assertThat(run(eve, "SHOW session_replication_role")).containsExactly("origin");
  }

  @Test
  void theTriggersOfACascadeRunAsTheirTablesOwner() {
    run("GRANT REFERENCES ON secret TO eve; GRANT CREATE ON SCHEMA public TO eve");
    run(eve, """
        CREATE TABLE child (id int REFERENCES secret ON DELETE CASCADE);
        CREATE TABLE seen (who text);
        INSERT INTO child VALUES (1);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen VALUES (current_user); RETURN old; END';
        CREATE TRIGGER early BEFORE DELETE ON child FOR EACH ROW EXECUTE FUNCTION note();
        CREATE TRIGGER late AFTER DELETE ON child FOR EACH ROW EXECUTE FUNCTION note();
        CREATE TRIGGER whole AFTER DELETE ON child EXECUTE FUNCTION note();
        CREATE CONSTRAINT TRIGGER last AFTER DELETE ON child INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()""");
    run("DELETE FROM secret");

    assertThat(run("TABLE seen")).containsExactly("eve", "eve", "eve", "eve");
  }

  @Test
  void aUserCannotFillTheServerWithDefaults() {
    run(eve, "ALTER ROLE eve SET app.one = '" + "x".repeat(60_000) + "'");

    assertFails("54000", eve, "ALTER ROLE eve SET app.two = '" + "x".repeat(60_000) + "'");
  }

  @Test
  void aViolationShowsValuesOnlyToThoseWhoMayReadThem() {
    run("""
        CREATE TABLE word (text text PRIMARY KEY); INSERT INTO word VALUES ('private');
        CREATE TABLE kept_word (
          text text REFERENCES word, a int NOT NULL CHECK (a > 0), b int, c int,
          UNIQUE (text, a), UNIQUE (text, b) DEFERRABLE, FOREIGN KEY (text, c) REFERENCES kept_word (text, a));
        INSERT INTO kept_word VALUES ('private', 1, 1), ('private', 2, 2);
        GRANT UPDATE, DELETE ON word, kept_word TO eve""");
    List<String> violations = List.of(
        "UPDATE kept_word SET a = NULL",
        "UPDATE kept_word SET a = 0",
        "UPDATE kept_word SET a = 5",
        "UPDATE kept_word SET a = 5 RETURNING 1",
        "UPDATE kept_word SET b = 5",
        "UPDATE kept_word SET c = 5",
        "DELETE FROM word",
        "DO 'BEGIN UPDATE kept_word SET a = 5; END'");

    assertThat(violations)
        .allSatisfy(statement -> assertThat(violationOf(statement)).doesNotContain("private"));
    run("GRANT SELECT ON word, kept_word TO eve");
    assertThat(violations)
        .allSatisfy(statement -> assertThat(violationOf(statement)).contains("private"));
  }

  @Test
  void theUsersOfFormat1KeepTheirAccessAndGainNoMore() {
    belfry.dropDatabase(Users.DATABASE);
    Column<String> name = Column.text("name");
    Table users = Table.builder("users")
        .columns(name, Column.text("verifier"), Column.bool("administrator"))
        .primaryKey(name)
        .build();
    belfry.createDatabase(Users.DATABASE).write(transaction -> {
      transaction.create(users);
      transaction.insert(users
          .row()
          .set(0, "old")
          .set(1, User.verifierOf("pass"))
          .set(2, false)
          .build());
    });
    run("CREATE USER young");
    assertThat(Users.of(belfry).verify("old", "pass")).isPresent();
    SqlSession old = SqlSession.open(belfry, "belfry", "old");
    assertThat(run(old, "CREATE TABLE mine (); ALTER TABLE secret ADD extra int; SELECT peek()"))
        .containsExactly("2");
    assertFails("42501", old, "SET ROLE belfry");
    assertFails(
        "42501",
        old,
        "CREATE FUNCTION f() RETURNS int SECURITY DEFINER RETURN 1; ALTER FUNCTION f OWNER TO belfry");
    assertFails("42501", old, "ALTER FUNCTION peek SECURITY DEFINER");
  }

  private String violationOf(String statement) {
    BelfryException failure =
        catchThrowableOfType(BelfryException.class, () -> run(eve, statement));
    assertThat(failure.code()).startsWith("23");
    return failure.getMessage() + failure.field(BelfryException.Field.DETAIL).orElse("");
  }
}
