package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;
import static java.util.stream.Collectors.joining;

import dev.belfry.api.ReadTransaction;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** Clients that come, scan or load, and go, which must leave nothing behind. */
final class Visitors {
  /** Enough for a load to sort on disk and to build its trees bottom-up. */
  private static final int LOADED_ROWS = 20_000;

  private final Ledger ledger;
  private final Wire wire;

  Visitors(Ledger ledger, Wire wire) {
    this.ledger = ledger;
    this.wire = wire;
  }

  void start(Crew crew) {
    crew.repeat("java-scans", 400, this::scan);
    crew.repeat("wire-visits", 1_000, this::visit);
    crew.repeat("wire-loads", 6_000, this::load);
  }

  private void scan() {
    try (ReadTransaction tx = ledger.database.beginRead()) {
      Ledger.checkScans(tx);
    }
  }

  /** Leaves while it is listening and inside a transaction. */
  private void visit() throws SQLException {
    try (Connection connection = wire.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "LISTEN " + Ledger.EVENTS + "; LISTEN visit_" + Long.toUnsignedString(System.nanoTime()));
      connection.setAutoCommit(false);
      Ledger.checkTotal(number(statement, "SELECT sum(cents) FROM accounts"));
    }
  }

  private void load() throws SQLException, IOException {
    String lines = IntStream.range(0, LOADED_ROWS)
        .mapToObj(row -> row * 7919 % LOADED_ROWS + "\trow " + row + "\n")
        .collect(joining());
    try (Connection connection = wire.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "DROP TABLE IF EXISTS loaded; CREATE TABLE loaded (id int PRIMARY KEY, v text);"
              + " CREATE INDEX by_v ON loaded (v)");
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY loaded FROM STDIN", new StringReader(lines));
      long rows = number(statement, "SELECT count(*) FROM loaded");
      verify(rows == LOADED_ROWS, "a load left %s rows", rows);
    }
  }

  private static long number(Statement statement, String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      verify(result.next(), "no row from %s", query);
      return result.getLong(1);
    }
  }
}
