package dev.belfry.jdbc;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.jdbc.engine.ConnectionRequest;
import dev.belfry.jdbc.engine.EngineLease;
import dev.belfry.jdbc.engine.SharedEngines;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Connects to an engine in this process, by the URLs {@code jdbc:belfry:DIR} and
 * {@code jdbc:belfry:mem:NAME}. Thread-safe.
 *
 * <p>A connection is one of PostgreSQL's driver, so it unwraps to {@code PGConnection}, and also to
 * {@link Belfry}. All connections to one directory or name share an engine, which closes with the
 * last of them. The data of a name stays in memory until it is {@linkplain #forget forgotten}.
 */
public final class BelfryDriver implements Driver {
  static {
    try {
      DriverManager.registerDriver(new BelfryDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private final @Nullable Belfry own;

  /** For {@link DriverManager} and for pools, which need not be told this class. */
  public BelfryDriver() {
    this(null);
  }

  private BelfryDriver(@Nullable Belfry own) {
    this.own = own;
  }

  /** One for which the bare URL {@code jdbc:belfry:} means this engine, which it never closes. */
  public static BelfryDriver of(Belfry belfry) {
    return new BelfryDriver(belfry);
  }

  /**
   * The Java API of the engine that a URL names. It keeps that engine open as a connection does,
   * until it is closed itself. Fails with a {@link BelfryException}.
   */
  public static Belfry open(String url) {
    return SharedEngines.lease(ConnectionRequest.parse(url, null), null);
  }

  /** Lets the data of a {@code mem:} URL go: at once, or else when its engine closes. */
  public static void forget(String url) {
    SharedEngines.forget(ConnectionRequest.parse(url, null));
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      ConnectionRequest request = ConnectionRequest.parse(url, info);
      return InProcessConnection.open(lease(request), request);
    } catch (BelfryException e) {
      throw refusal(e);
    }
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw new SQLException("the URL is null", SqlState.INVALID_PARAMETER);
    }
    return url.startsWith(ConnectionRequest.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    try {
      return ConnectionRequest.parse(url, info).describeProperties();
    } catch (BelfryException e) {
      throw refusal(e);
    }
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  /** No more than PostgreSQL's driver is. */
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("org.postgresql");
  }

  EngineLease lease(ConnectionRequest request) {
    return SharedEngines.lease(request, own);
  }

  static SQLException refusal(BelfryException failure) {
    return new SQLNonTransientConnectionException(failure.getMessage(), failure.code(), failure);
  }
}
