package dev.belfry.junit;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.jdbc.BelfryDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A copy of a template, which is dropped when it is closed. */
final class CopiedDatabase implements TestDatabase, Resource {
  private final Template template;
  private final String name;
  private final BelfryDataSource source;

  // Guarded by the monitor.
  private @Nullable Connection connection;

  CopiedDatabase(Template template) {
    this.template = template;
    this.name = template.copy();
    this.source = BelfryDataSource.of(template.belfry);
    source.setDatabaseName(name);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String url() {
    return template.url + "&database=" + name;
  }

  @Override
  public DataSource dataSource() {
    return source;
  }

  @Override
  public synchronized Connection connection() {
    try {
      if (connection == null || connection.isClosed()) {
        connection = source.getConnection();
      }
      return connection;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  @Override
  public Database database() {
    return template.belfry.database(name);
  }

  /** Not the template's own, which a test might close under the others. */
  @Override
  public Belfry belfry() {
    try {
      return connection().unwrap(Belfry.class);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  @Override
  public int port() {
    return template.gateway().port();
  }

  @Override
  public String user() {
    return Template.FIRST;
  }

  @Override
  public String password() {
    return template.password();
  }

  @Override
  public String serverUrl() {
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=%s&password=%s"
        .formatted(port(), name, user(), password());
  }

  @Override
  public synchronized void close() {
    try (source;
        Connection own = connection) {
      template.drop(name);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
