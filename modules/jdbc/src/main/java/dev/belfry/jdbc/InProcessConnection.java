package dev.belfry.jdbc;

import dev.belfry.api.Belfry;
import dev.belfry.jdbc.engine.ConnectionRequest;
import dev.belfry.jdbc.engine.EngineLease;
import dev.belfry.jdbc.socket.InProcessSocketFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.HostSpec;

/** A connection of PostgreSQL's driver, which also gives out its engine. */
final class InProcessConnection extends PgConnection {
  /** Frameworks choose a dialect by the metadata's URL. No tool can reach a server by this one. */
  private static final String HOST = "belfry.invalid";

  private static final int PORT = 5432;

  private final EngineLease engine;

  private InProcessConnection(EngineLease engine, Properties properties, String database)
      throws SQLException {
    super(
        new HostSpec[] {new HostSpec(HOST, PORT)},
        properties,
        "jdbc:postgresql://" + HOST + "/" + database);
    this.engine = engine;
  }

  /** Takes the lease over, even if it fails. */
  static Connection open(EngineLease engine, ConnectionRequest request) throws SQLException {
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    // Where the driver has another class loader, this is how it finds the socket factory.
    thread.setContextClassLoader(InProcessConnection.class.getClassLoader());
    Runnable abandon = InProcessSocketFactory.offer(engine.engine(), engine::close);
    try {
      return new InProcessConnection(engine, propertiesFor(request), request.database());
    } catch (SQLException | RuntimeException | Error e) {
      abandon.run();
      throw e;
    } finally {
      InProcessSocketFactory.withdraw();
      thread.setContextClassLoader(callers);
    }
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return super.isWrapperFor(type) || type == Belfry.class;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    checkClosed();
    return type == Belfry.class ? type.cast(engine.borrowed()) : super.unwrap(type);
  }

  /** Nothing leaves the process, so whatever was asked of encryption and logins is moot. */
  private static Properties propertiesFor(ConnectionRequest request) {
    Properties properties = request.driverProperties();
    properties.setProperty("socketFactory", InProcessSocketFactory.class.getName());
    properties.setProperty("sslmode", "disable");
    properties.setProperty("gssEncMode", "disable");
    properties.remove("sslNegotiation");
    properties.remove("channelBinding");
    properties.remove("requireAuth");
    properties.putIfAbsent("assumeMinServerVersion", "18"); // spares a statement at each login
    return properties;
  }
}
