package dev.belfry.compare.embedded;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Properties;

/**
 * SQLite, with the key as its row id and a cache of 1 GB. It loads in one transaction with a
 * rollback journal, which writes new pages once, and then commits to a write-ahead log with
 * {@code synchronous=FULL}. All threads share one connection.
 */
final class SqliteStore implements Store {
  private static final int LOAD_BATCH = 1000;

  private final Connection connection;
  private final PreparedStatement get;
  private final PreparedStatement list;
  private final PreparedStatement insert;

  SqliteStore(Path directory) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("jdbc.get_generated_keys", "false");
    connection =
        DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("store.db"), properties);
    execute("PRAGMA synchronous = FULL");
    execute("PRAGMA locking_mode = EXCLUSIVE");
    execute("PRAGMA cache_size = -1048576");
    execute("CREATE TABLE loaded (key INTEGER PRIMARY KEY, c0, c1, c2, c3, c4)");
    execute("CREATE TABLE committed (key INTEGER PRIMARY KEY, c0, c1, c2, c3, c4)");
    get = connection.prepareStatement("SELECT c0 FROM loaded WHERE key = ?");
    list = connection.prepareStatement("SELECT c0 FROM loaded WHERE key IN ("
        + String.join(",", Collections.nCopies(StoreBenchmark.KEYS, "?")) + ") ORDER BY key");
    insert = connection.prepareStatement("INSERT INTO committed VALUES (?, ?, ?, ?, ?, ?)");
  }

  @Override
  public void load(int rows) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement add =
        connection.prepareStatement("INSERT INTO loaded VALUES (?, ?, ?, ?, ?, ?)")) {
      for (long key = 0; key < rows; key++) {
        bind(add, key).addBatch();
        if (key % LOAD_BATCH == 0) {
          add.executeBatch();
        }
      }
      add.executeBatch();
    }
    connection.setAutoCommit(true);
    execute("PRAGMA journal_mode = WAL");
  }

  @Override
  public long get(long[] keys) throws SQLException {
    long digest = 0;
    connection.setAutoCommit(false);
    for (long key : keys) {
      get.setLong(1, key);
      digest = fold(digest, get);
    }
    connection.setAutoCommit(true);
    return digest;
  }

  @Override
  public long getSorted(long[] keys) throws SQLException {
    for (int i = 0; i < keys.length; i++) {
      list.setLong(i + 1, keys[i]);
    }
    return fold(0, list);
  }

  @Override
  public long scan() throws SQLException {
    return sum("loaded");
  }

  @Override
  public synchronized void commit(long key) throws SQLException {
    bind(insert, key).executeUpdate();
  }

  @Override
  public long scanCommitted() throws SQLException {
    return sum("committed");
  }

  private long sum(String table) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("SELECT sum(c0) FROM " + table)) {
      return fold(0, query);
    }
  }

  private static long fold(long start, PreparedStatement query) throws SQLException {
    long digest = start;
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        digest = Rows.fold(digest, rows.getLong(1));
      }
    }
    return digest;
  }

  private static PreparedStatement bind(PreparedStatement statement, long key) throws SQLException {
    statement.setLong(1, key);
    for (int column = 0; column < Rows.COLUMNS; column++) {
      statement.setLong(2 + column, Rows.column(key, column));
    }
    return statement;
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
