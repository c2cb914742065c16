package dev.belfry.sql.session;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A session of a real PostgreSQL (UTF8, locale C). {@code -Dbelfry.postgres.port} names its port on
 * 127.0.0.1, where user, password and database are {@code belfry}.
 */
final class Postgres implements AutoCloseable {
  static final String PORT = "belfry.postgres.port";

  private final Connection connection;
  private final Statement statement;

  /** Starts in UTC and with no tables. */
  Postgres() throws SQLException {
    connection = DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/belfry?preferQueryMode=simple"
            .formatted(Integer.getInteger(PORT)),
        "belfry",
        "belfry");
    statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    statement.execute("SET TimeZone = UTC; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  }

  /** The answer in the form of {@link SqlTestBase#answer}. */
  List<String> answer(String text) {
    List<String> lines = new ArrayList<>();
    try {
      if (!statement.execute(text)) {
        return new ArrayList<>(List.of(""));
      }
      try (ResultSet rows = statement.getResultSet()) {
        ResultSetMetaData columns = rows.getMetaData();
        StringJoiner head = new StringJoiner("|");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          String type = columns.getColumnTypeName(i);
          head.add(columns.getColumnName(i) + " " + (type.equals("serial") ? "int4" : type));
        }
        lines.add(head.toString());
        while (rows.next()) {
          StringJoiner line = new StringJoiner("|");
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            line.add(rows.getString(i));
          }
          lines.add(line.toString());
        }
      }
      return lines;
    } catch (SQLException e) {
      return new ArrayList<>(List.of("ERROR " + e.getSQLState()));
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
