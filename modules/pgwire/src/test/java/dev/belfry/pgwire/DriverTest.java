package dev.belfry.pgwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** What an application does through PostgreSQL's JDBC driver. */
class DriverTest {
  private static Served served;

  @BeforeAll
  static void start(@TempDir Path directory) {
    served = new Served(directory);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  static void run(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Each row's values, joined by bars. */
  static List<String> rows(Connection connection, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (var statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(String.join("|", values));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=-1", "binaryTransfer=false", "preferQueryMode=simple"})
  void valuesComeBackAsTheyWent(String options) throws SQLException {
    Object[] row = {
      "it's \u00e9",
      true,
      (short) 7,
      1L << 40,
      1.5,
      new BigDecimal("-12.340"),
      new UUID(0, 42),
      LocalDate.parse("2024-02-29"),
      OffsetDateTime.parse("2024-02-29T01:02:03Z")
    };
    try (Connection connection = served.jdbc("belfry", Served.PASSWORD, options)) {
      run(connection, """
          DROP TABLE IF EXISTS typed; CREATE TABLE typed (a text, b bool, c int2, d int8, e float8,
            f numeric, g uuid, h date, i timestamptz)""");
      PreparedStatement insert =
          connection.prepareStatement("INSERT INTO typed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
      for (int i = 0; i < row.length; i++) {
        insert.setObject(i + 1, row[i]);
      }
      insert.execute();
      ResultSet result = connection.prepareStatement("SELECT * FROM typed").executeQuery();
      assertThat(result.next()).isTrue();
      for (int i = 0; i < row.length; i++) {
        assertThat(result.getObject(i + 1, row[i].getClass())).isEqualTo(row[i]);
      }
    }
  }

  @Test
  void realIsTakenAsADoubleAndAForeignTypeIsRefused() throws SQLException {
    try (Connection connection = served.jdbc()) {
      PreparedStatement select = connection.prepareStatement("SELECT ? * 2");
      select.setFloat(1, 1.25f);
      ResultSet result = select.executeQuery();
      assertThat(result.next()).isTrue();
      assertThat(result.getDouble(1)).isEqualTo(2.5);
      select.setNull(1, Types.SQLXML);
      assertThatThrownBy(select::execute).hasMessageContaining("OID 142 is not supported");
    }
  }

  @Test
  void longBatchIsReadBackInSteps() throws SQLException {
    try (Connection connection = served.jdbc()) {
      connection.setAutoCommit(false);
      run(connection, "CREATE TABLE batched (id int PRIMARY KEY)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO batched VALUES (?)");
      for (int id = 0; id < 3000; id++) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      assertThat(Arrays.stream(insert.executeBatch()).sum()).isEqualTo(3000);
      PreparedStatement select = connection.prepareStatement("SELECT id FROM batched ORDER BY id");
      select.setFetchSize(100);
      ResultSet result = select.executeQuery();
      for (int id = 0; id < 3000; id++) {
        assertThat(result.next()).isTrue();
        assertThat(result.getInt(1)).isEqualTo(id);
      }
      assertThat(result.next()).isFalse();
    }
  }

  @Test
  void copyLargerThanEveryBufferGoesBothWays() throws Exception {
    String csv = IntStream.range(0, 30_000)
        .mapToObj(id -> id + "," + "x".repeat(100) + "\n")
        .collect(Collectors.joining());
    try (Connection connection = served.jdbc()) {
      run(connection, "CREATE TABLE copied (id int PRIMARY KEY, v text)");
      CopyManager copy = connection.unwrap(PGConnection.class).getCopyAPI();
      assertThat(copy.copyIn("COPY copied FROM STDIN CSV", new StringReader(csv)))
          .isEqualTo(30_000);
      StringWriter out = new StringWriter();
      copy.copyOut("COPY (SELECT * FROM copied ORDER BY id) TO STDOUT CSV", out);
      assertThat(out.toString().equals(csv)).isTrue();
    }
  }

  @Test
  void catalogQueriesDescribeATable() throws SQLException {
    try (Connection connection = served.jdbc()) {
      run(connection, """
          CREATE TABLE "Shown" (id serial PRIMARY KEY, v varchar(9) DEFAULT 'it''s', n numeric(8,2));
          CREATE UNIQUE INDEX shown_v ON "Shown" (v DESC NULLS LAST) INCLUDE (n)""");
      assertThat(rows(connection, """
          SELECT column_name, data_type, column_default FROM information_schema.columns
          WHERE table_name = 'Shown' ORDER BY ordinal_position"""))
          .containsExactly(
              "id|integer|nextval('\"Shown_id_seq\"'::regclass)",
              "v|character varying|'it''s'::character varying",
              "n|numeric|null");
      assertThat(rows(connection, "SELECT pg_get_indexdef('shown_v'::regclass)"))
          .containsExactly("CREATE UNIQUE INDEX shown_v ON public.\"Shown\""
              + " USING btree (v DESC NULLS LAST) INCLUDE (n)");
      try (ResultSet key = connection.getMetaData().getPrimaryKeys(null, "public", "Shown")) {
        assertThat(key.next()).isTrue();
        assertThat(key.getString("COLUMN_NAME")).isEqualTo("id");
      }
    }
  }
}
