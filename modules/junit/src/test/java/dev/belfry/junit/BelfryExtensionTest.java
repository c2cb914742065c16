package dev.belfry.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@BelfryTest(scripts = "orders.sql", migrations = BelfryExtensionTest.FirstOrder.class)
class BelfryExtensionTest {
  private static final AtomicInteger MIGRATIONS = new AtomicInteger();

  static final class FirstOrder implements Migration {
    @Override
    public void migrate(DataSource database) throws SQLException {
      MIGRATIONS.incrementAndGet();
      try (Connection connection = database.getConnection()) {
        order(connection);
      }
    }
  }

  private final TestDatabase db;

  BelfryExtensionTest(TestDatabase db) {
    this.db = db;
  }

  @BeforeEach
  void orderAnother(Connection connection) throws SQLException {
    assertThat(order(connection)).isEqualTo(2);
  }

  @RepeatedTest(3)
  void eachTestHasItsOwnCopyOfOneMigration(DataSource source, Database api) throws SQLException {
    Connection leftOpen = source.getConnection();
    leftOpen.setAutoCommit(false);
    assertThat(order(leftOpen)).isEqualTo(3);
    assertThat(api.name()).isEqualTo(db.name());
    assertThat(db.belfry().databases()).containsExactly("belfry", db.name());
    assertThat(MIGRATIONS).hasValue(1);
  }

  @Test
  void bothUrlsLeadToIt() throws SQLException {
    try (Connection inProcess = DriverManager.getConnection(db.url());
        Connection overTcp = DriverManager.getConnection(db.serverUrl())) {
      assertThat(order(inProcess)).isEqualTo(3);
      assertThat(order(overTcp)).isEqualTo(4);
    }
  }

  @Test
  void missingScriptIsNamed() {
    Template.Recipe recipe = new Template.Recipe(List.of("absent.sql"), List.of());
    assertThatThrownBy(() -> Template.migrate(recipe, getClass().getClassLoader()))
        .hasMessage("the script absent.sql failed: it is not on the class path");
  }

  @Nested
  class Inner {
    @Test
    void hasTheOuterClasssMigration(Connection connection) throws SQLException {
      assertThat(order(connection)).isEqualTo(3);
    }
  }

  private static int order(Connection connection) throws SQLException {
    try (ResultSet rows = connection
        .createStatement()
        .executeQuery("INSERT INTO orders DEFAULT VALUES RETURNING id")) {
      rows.next();
      return rows.getInt(1);
    }
  }
}
