package dev.belfry.compare;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/** TPC-H's tables at one scale. Their rows are generated once, into files. */
record TpchData(double scale, Path folder) {
  private static final Map<String, String> COLUMNS = Map.of(
      "region",
      "r_regionkey int, r_name varchar(25), r_comment varchar(152)",
      "nation",
      "n_nationkey int, n_name varchar(25), n_regionkey int, n_comment varchar(152)",
      "part",
      """
      p_partkey int, p_name varchar(55), p_mfgr varchar(25), p_brand varchar(10),
      p_type varchar(25), p_size int, p_container varchar(10), p_retailprice numeric(15,2),
      p_comment varchar(23)""",
      "supplier",
      """
      s_suppkey int, s_name varchar(25), s_address varchar(40), s_nationkey int,
      s_phone varchar(15), s_acctbal numeric(15,2), s_comment varchar(101)""",
      "partsupp",
      """
      ps_partkey int, ps_suppkey int, ps_availqty int, ps_supplycost numeric(15,2),
      ps_comment varchar(199)""",
      "customer",
      """
      c_custkey int, c_name varchar(25), c_address varchar(40), c_nationkey int,
      c_phone varchar(15), c_acctbal numeric(15,2), c_mktsegment varchar(10),
      c_comment varchar(117)""",
      "orders",
      """
      o_orderkey bigint, o_custkey int, o_orderstatus varchar(1), o_totalprice numeric(15,2),
      o_orderdate date, o_orderpriority varchar(15), o_clerk varchar(15), o_shippriority int,
      o_comment varchar(79)""",
      "lineitem",
      """
      l_orderkey bigint, l_partkey int, l_suppkey int, l_linenumber int, l_quantity numeric(15,2),
      l_extendedprice numeric(15,2), l_discount numeric(15,2), l_tax numeric(15,2),
      l_returnflag varchar(1), l_linestatus varchar(1), l_shipdate date, l_commitdate date,
      l_receiptdate date, l_shipinstruct varchar(25), l_shipmode varchar(10),
      l_comment varchar(44)""");

  private static final Map<String, String> COMPOUND_KEYS =
      Map.of("partsupp", "ps_partkey, ps_suppkey", "lineitem", "l_orderkey, l_linenumber");

  /** The foreign keys that no primary key starts with. */
  private static final List<String> INDEXES = List.of(
      "nation (n_regionkey)",
      "supplier (s_nationkey)",
      "customer (c_nationkey)",
      "partsupp (ps_suppkey)",
      "orders (o_custkey)",
      "lineitem (l_partkey, l_suppkey)",
      "lineitem (l_suppkey)");

  /** Loads a server's tables, and closes the connection. */
  void load(Connection connection) throws SQLException, IOException {
    try (connection;
        Statement sql = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (TpchTable<?> table : TpchTable.getTables()) {
        String name = table.getTableName();
        generateIfAbsent(table);
        sql.execute(definitionOf(name));
        try (InputStream rows = Files.newInputStream(fileOf(name))) {
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY " + name + " FROM STDIN (DELIMITER '|')", rows);
        }
        connection.commit();
      }
      connection.setAutoCommit(true);
      for (String index : INDEXES) {
        sql.execute("CREATE INDEX ON " + index);
      }
      sql.execute("VACUUM ANALYZE");
      sql.execute("CHECKPOINT");
    }
  }

  /** A DuckDB in memory, which has no use for the indexes. */
  Connection loadIntoDuckdb() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement sql = connection.createStatement()) {
      for (String table : COLUMNS.keySet()) {
        sql.execute("CREATE TABLE %s (%s); COPY %1$s FROM '%s' (DELIMITER '|', HEADER false)"
            .formatted(table, COLUMNS.get(table), fileOf(table)));
      }
    }
    return connection;
  }

  private static String definitionOf(String table) {
    String columns = COLUMNS.getOrDefault(table, "");
    String key = COMPOUND_KEYS.getOrDefault(table, columns.substring(0, columns.indexOf(' ')));
    return "CREATE TABLE %s (%s NOT NULL, PRIMARY KEY (%s))"
        .formatted(table, columns.replaceAll(",(?=\\s)", " NOT NULL,"), key);
  }

  private void generateIfAbsent(TpchTable<?> table) throws IOException {
    Path file = fileOf(table.getTableName());
    if (Files.exists(file)) {
      return;
    }
    Path draft = folder.resolve("draft");
    try (Writer out = Files.newBufferedWriter(draft)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine();
        out.append(line, 0, line.length() - 1).append('\n'); // it ends with a delimiter
      }
    }
    Files.move(draft, file);
  }

  private Path fileOf(String table) {
    return folder.resolve(table + ".tbl");
  }
}
