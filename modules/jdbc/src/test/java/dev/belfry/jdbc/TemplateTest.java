package dev.belfry.jdbc;

import static dev.belfry.jdbc.Queries.answer;
import static dev.belfry.jdbc.Queries.assertFails;
import static dev.belfry.jdbc.Queries.run;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** CREATE DATABASE ... TEMPLATE, with each kind of object. */
class TemplateTest {
  private static final String SCHEMA = """
      DROP SCHEMA public;
      CREATE SCHEMA app;
      SET search_path = app;
      CREATE USER reader;
      CREATE TYPE mood AS ENUM ('sad', 'glad');
      CREATE DOMAIN cents AS int CHECK (VALUE >= 0);
      CREATE TYPE pair AS (a int, b mood);
      CREATE SEQUENCE tickets START 100;
      CREATE TABLE person (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL,
        feels mood DEFAULT 'glad', owes cents, both_ pair, tags jsonb, own regclass);
      ALTER TABLE person ALTER own SET DEFAULT 'person';
      CREATE UNIQUE INDEX ON person (lower(name)) WHERE feels = 'glad';
      CREATE TABLE event (who int REFERENCES person ON DELETE CASCADE, n int) PARTITION BY LIST (n);
      CREATE TABLE event_other PARTITION OF event DEFAULT;
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO app.event VALUES (NEW.id, nextval('app.tickets')); RETURN NEW; END $$;
      CREATE TRIGGER noted AFTER INSERT ON person FOR EACH ROW EXECUTE FUNCTION note();
      INSERT INTO person (name, both_, tags) VALUES ('Ada', (1, 'sad'), '[1]');
      CREATE VIEW everything AS SELECT id, name, feels, own, n FROM person JOIN event ON who = id;
      CREATE MATERIALIZED VIEW frozen AS SELECT count(*) FROM person;
      GRANT USAGE ON SCHEMA app TO reader;
      GRANT SELECT ON everything TO reader;
      COMMENT ON TABLE person IS 'people';
      COMMENT ON DATABASE belfry IS 'only this one';
      CREATE TEMPORARY TABLE passing AS SELECT 1""";

  @Test
  void copyHasEveryObjectAndSharesNothing() throws SQLException {
    String url = "jdbc:belfry:mem:template?currentSchema=app";
    try (Connection template = getConnection(url)) {
      run(template, SCHEMA);
      run(template, "CREATE DATABASE copy TEMPLATE belfry");
      run(template, "INSERT INTO person (name) VALUES ('Alan'), ('Alonzo')");
      run(template, "DROP VIEW everything");
    }
    // The engine has closed, so this one reads both databases back from their rows.
    try (Connection copy = getConnection(url + "&database=copy&keep=false")) {
      run(copy, "INSERT INTO person (name) VALUES ('Grace')");
      assertFails("23505", () -> run(copy, "INSERT INTO person (name) VALUES ('ADA')"));
      assertFails("23514", () -> run(copy, "UPDATE person SET owes = -1"));
      assertFails("23503", () -> run(copy, "INSERT INTO event VALUES (9, 9)"));
      assertThat(answer(copy, """
          SELECT concat_ws(' ', (TABLE frozen), obj_description('person'::regclass),
            (SELECT string_agg(nspname, ',') FROM pg_namespace WHERE nspname ~ 'public|temp|app'),
            (SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = 'copy'))
          """)).isEqualTo("1 people app");
      run(copy, "SET ROLE reader");
      assertThat(answer(copy, "SELECT string_agg(e::text, ' ' ORDER BY id) FROM everything e"))
          .isEqualTo("(1,Ada,glad,person,100) (2,Grace,glad,person,101)");
      assertFails("42501", () -> run(copy, "TABLE person"));
    }
  }

  @Test
  void onlyAnOwnerCopiesWhatIsNoTemplate() throws SQLException {
    String url = "jdbc:belfry:mem:rights?keep=false";
    try (Connection admin = getConnection(url)) {
      run(admin, "CREATE USER ann CREATEDB");
      run(admin, "CREATE DATABASE shared IS_TEMPLATE true");
      try (Connection ann = getConnection(url, "ann", "")) {
        assertFails("42501", () -> run(ann, "CREATE DATABASE a TEMPLATE belfry"));
        assertFails("42501", () -> run(ann, "ALTER DATABASE belfry IS_TEMPLATE true"));
        assertFails("3D000", () -> run(ann, "CREATE DATABASE a TEMPLATE absent"));
        run(ann, "CREATE DATABASE a WITH TEMPLATE = shared");
        run(ann, "CREATE DATABASE b TEMPLATE a");
        run(ann, "CREATE DATABASE c TEMPLATE template1");
      }
      assertFails("42501", () -> run(admin, "CREATE DATABASE d TEMPLATE \"belfry.system\""));
      assertThat(answer(admin, "SELECT array_agg(datname) FROM pg_database WHERE datistemplate"))
          .isEqualTo("{shared}");
      assertFails("42809", () -> run(admin, "DROP DATABASE shared"));
      run(admin, "ALTER DATABASE shared WITH IS_TEMPLATE false");
      run(admin, "DROP DATABASE shared");

      String owner = "SELECT pg_get_userbyid(datdba) FROM pg_database WHERE datname = 'b'";
      assertFails("42P04", () -> run(admin, "CREATE DATABASE b"));
      assertThat(answer(admin, owner)).isEqualTo("ann");
      admin.unwrap(Belfry.class).dropDatabase("b"); // which knows of no owners
      run(admin, "CREATE DATABASE b TEMPLATE belfry");
      assertThat(answer(admin, owner)).isEqualTo("belfry");
    }
  }
}
