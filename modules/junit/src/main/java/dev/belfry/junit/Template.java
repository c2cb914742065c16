package dev.belfry.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Belfry;
import dev.belfry.api.SqlState;
import dev.belfry.jdbc.BelfryDataSource;
import dev.belfry.jdbc.BelfryDriver;
import dev.belfry.pgwire.Gateway;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * A migrated database. It has an engine of its own, since the roles that a migration makes belong
 * to the engine. Thread-safe.
 */
final class Template implements Resource {
  /** The first database, and the first user. */
  static final String FIRST = "belfry";

  private static final int MAX_DROPS = 100;
  private static final AtomicLong ENGINES = new AtomicLong();

  /** What makes two templates the same. */
  record Recipe(List<String> scripts, List<Class<? extends Migration>> migrations) {}

  final String url = "jdbc:belfry:mem:junit-" + ENGINES.incrementAndGet() + "?keep=false";
  final Belfry belfry = BelfryDriver.open(url);
  private final AtomicLong copies = new AtomicLong();
  private @Nullable Gateway gateway;
  private @Nullable String password;

  private Template() {}

  static Template migrate(Recipe recipe, ClassLoader loader) {
    Template template = new Template();
    String step = "";
    try (BelfryDataSource source = BelfryDataSource.of(template.url)) {
      for (String script : recipe.scripts) {
        step = "the script " + script;
        run(read(script, loader), source);
      }
      for (Class<? extends Migration> migration : recipe.migrations) {
        step = "the migration " + migration.getName();
        ReflectionSupport.newInstance(migration).migrate(source);
      }
      return template;
    } catch (Exception | AssertionError e) {
      template.close();
      throw new ExtensionConfigurationException(step + " failed: " + e.getMessage(), e);
    }
  }

  /** Returns the name of a new copy. */
  String copy() {
    String name = "test_" + copies.incrementAndGet();
    belfry.createDatabase(name, FIRST);
    return name;
  }

  /** A pool that the test has left running may connect again before the drop, and again. */
  void drop(String copy) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try {
        administer("DROP DATABASE IF EXISTS " + copy + " (FORCE)");
        return;
      } catch (SQLException e) {
        if (attempt == MAX_DROPS || !SqlState.IN_USE.equals(e.getSQLState())) {
          throw e;
        }
      }
    }
  }

  synchronized Gateway gateway() {
    if (gateway == null) {
      gateway = Gateway.start(belfry, password());
    }
    return gateway;
  }

  /** Gives the first user a password, whichever users the migration has made. */
  synchronized String password() {
    if (password == null) {
      String made = UUID.randomUUID().toString();
      try {
        administer("ALTER ROLE " + FIRST + " LOGIN SUPERUSER PASSWORD '" + made + "'");
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
      password = made;
    }
    return password;
  }

  @Override
  public synchronized void close() {
    try (belfry) {
      if (gateway != null) {
        gateway.close();
      }
    }
  }

  private void administer(String sql) throws SQLException {
    run(sql, BelfryDataSource.of(belfry));
  }

  private static String read(String script, ClassLoader loader) throws IOException {
    try (InputStream in = loader.getResourceAsStream(script.replaceFirst("^/", ""))) {
      if (in == null) {
        throw new IOException("it is not on the class path");
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static void run(String sql, BelfryDataSource source) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }
}
