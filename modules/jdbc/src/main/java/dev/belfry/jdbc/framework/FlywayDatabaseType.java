package dev.belfry.jdbc.framework;

import dev.belfry.jdbc.BelfryDriver;
import dev.belfry.jdbc.engine.ConnectionRequest;
import java.sql.Connection;
import java.sql.Types;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.DatabaseType;
import org.flywaydb.core.internal.database.DatabaseTypeRegister;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;

/** Gives Flyway the driver for a URL. Once connected, it finds PostgreSQL and treats it as that. */
public final class FlywayDatabaseType extends BaseDatabaseType {
  @Override
  public String getName() {
    return "Belfry";
  }

  @Override
  public int getNullType() {
    return Types.NULL;
  }

  @Override
  public boolean handlesJDBCUrl(String url) {
    return url.startsWith(ConnectionRequest.PREFIX);
  }

  @Override
  public String getDriverClass(String url, ClassLoader loader) {
    return BelfryDriver.class.getName();
  }

  @Override
  public boolean handlesDatabaseProductNameAndVersion(
      String product, String version, Connection connection) {
    return false;
  }

  @Override
  public Database<?> createDatabase(
      Configuration configuration,
      JdbcConnectionFactory factory,
      StatementInterceptor interceptor) {
    return postgres(configuration).createDatabase(configuration, factory, interceptor);
  }

  @Override
  public Parser createParser(
      Configuration configuration, ResourceProvider resources, ParsingContext context) {
    return postgres(configuration).createParser(configuration, resources, context);
  }

  private static DatabaseType postgres(Configuration configuration) {
    return DatabaseTypeRegister.getDatabaseTypeForUrl("jdbc:postgresql:", configuration);
  }
}
