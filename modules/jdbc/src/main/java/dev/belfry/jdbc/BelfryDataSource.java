package dev.belfry.jdbc;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.jdbc.engine.ConnectionRequest;
import dev.belfry.jdbc.engine.EngineLease;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import javax.sql.ConnectionPoolDataSource;
import javax.sql.DataSource;
import javax.sql.PooledConnection;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGPooledConnection;

/**
 * Makes connections as {@link BelfryDriver} does, and keeps their engine open from the first of
 * them until it is closed itself. It is no pool. Thread-safe.
 */
public final class BelfryDataSource implements DataSource, ConnectionPoolDataSource, AutoCloseable {
  private final BelfryDriver driver;
  private final Properties properties = new Properties();
  private final Lock lock = new ReentrantLock();
  private volatile String url = ConnectionRequest.PREFIX;
  private volatile int loginTimeoutSeconds;
  private volatile @Nullable PrintWriter logWriter;

  // Guarded by the lock.
  private @Nullable EngineLease engine;
  private boolean closed;

  /** For containers, which then set its URL. */
  public BelfryDataSource() {
    this(new BelfryDriver());
  }

  private BelfryDataSource(BelfryDriver driver) {
    this.driver = driver;
  }

  /** One for a URL, which is checked at the first connection. */
  public static BelfryDataSource of(String url) {
    BelfryDataSource source = new BelfryDataSource();
    source.setUrl(url);
    return source;
  }

  /** One for an engine that is open already, which it never closes. */
  public static BelfryDataSource of(Belfry belfry) {
    return new BelfryDataSource(BelfryDriver.of(belfry));
  }

  /** Its URL. */
  public String getUrl() {
    return url;
  }

  /** Fails with {@link SqlState#WRONG_STATE} once it has made a connection. */
  public void setUrl(String url) {
    lock.lock();
    try {
      if (engine != null) {
        throw new BelfryException(
            SqlState.WRONG_STATE, "the data source has connected to " + this.url + " already");
      }
      this.url = url;
    } finally {
      lock.unlock();
    }
  }

  /** Chooses another database than {@code belfry}. */
  public void setDatabaseName(String name) {
    setProperty(ConnectionRequest.DATABASE, name);
  }

  /** Chooses the role whose rights the connections have. */
  public void setUser(String user) {
    setProperty("user", user);
  }

  /** For containers that always give one. No password is checked. */
  public void setPassword(String password) {
    setProperty("password", password);
  }

  /** Sets anything that a URL can, for later connections. The URL's own values come first. */
  public void setProperty(String name, String value) {
    properties.setProperty(name, value);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(null, null);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties all = (Properties) properties.clone();
    if (user != null) {
      all.setProperty("user", user);
    }
    try {
      ConnectionRequest request = ConnectionRequest.parse(url, all);
      return InProcessConnection.open(lease(request), request);
    } catch (BelfryException e) {
      throw BelfryDriver.refusal(e);
    }
  }

  @Override
  public PooledConnection getPooledConnection() throws SQLException {
    return getPooledConnection(null, null);
  }

  @Override
  public PooledConnection getPooledConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return new PGPooledConnection(getConnection(user, password), true);
  }

  /** Makes no more connections. The engine closes once nothing else uses it. */
  @Override
  public void close() {
    lock.lock();
    try (EngineLease held = engine) {
      closed = true;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeoutSeconds;
  }

  /**
   * Has no effect: a connection waits only for its engine's recovery, which must not be cut off.
   */
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeoutSeconds = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** Nothing is written to it, since Belfry logs through SLF4J. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public Logger getParentLogger() {
    return driver.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("the data source is no " + type.getName(), SqlState.INVALID_PARAMETER);
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  private EngineLease lease(ConnectionRequest request) {
    lock.lock();
    try {
      if (closed) {
        throw new BelfryException(SqlState.CLOSED, "the data source has been closed");
      } else if (engine == null) {
        engine = driver.lease(request);
      }
      return engine.another(request);
    } finally {
      lock.unlock();
    }
  }
}
