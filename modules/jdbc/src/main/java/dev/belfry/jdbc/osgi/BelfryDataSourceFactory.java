package dev.belfry.jdbc.osgi;

import static org.osgi.service.jdbc.DataSourceFactory.OSGI_JDBC_CAPABILITY;
import static org.osgi.service.jdbc.DataSourceFactory.OSGI_JDBC_DRIVER_CLASS;
import static org.osgi.service.jdbc.DataSourceFactory.OSGI_JDBC_DRIVER_NAME;
import static org.osgi.service.jdbc.DataSourceFactory.OSGI_JDBC_DRIVER_VERSION;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.jdbc.BelfryDataSource;
import dev.belfry.jdbc.BelfryDriver;
import dev.belfry.jdbc.engine.ConnectionRequest;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.XADataSource;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.ComponentContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ServiceScope;
import org.osgi.service.jdbc.DataSourceFactory;

/**
 * One bundle's way to the container's engine, or with a URL to another. The sessions on the
 * container's are that bundle's own, and so close when it stops.
 */
@Component(
    scope = ServiceScope.BUNDLE,
    property = {
      OSGI_JDBC_DRIVER_CLASS + "=dev.belfry.jdbc.BelfryDriver",
      OSGI_JDBC_DRIVER_NAME + "=Belfry",
      OSGI_JDBC_DRIVER_VERSION + "=1.0",
      OSGI_JDBC_CAPABILITY + "=driver",
      OSGI_JDBC_CAPABILITY + "=datasource",
      OSGI_JDBC_CAPABILITY + "=connectionpooldatasource"
    })
public final class BelfryDataSourceFactory implements DataSourceFactory {
  private final Belfry belfry;

  /** Those with a URL, which hold an engine open. Guarded by the monitor. */
  private final List<BelfryDataSource> holding = new ArrayList<>();

  /** For Declarative Services. */
  @Activate
  public BelfryDataSourceFactory(
      ComponentContext context,
      @Reference(service = Belfry.class) ServiceReference<Belfry> service,
      @Reference FurtherEngines furtherEngines) {
    Bundle user = context.getUsingBundle();
    this.belfry = user.getBundleContext().getService(service);
  }

  @Deactivate
  synchronized void deactivate() {
    holding.forEach(BelfryDataSource::close);
  }

  @Override
  public BelfryDataSource createDataSource(@Nullable Properties given) throws SQLException {
    Properties properties = new Properties();
    if (given != null) {
      given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
      given.forEach((name, value) -> properties.put(name.toString(), value.toString()));
    }
    String url = properties.getProperty(JDBC_URL, ConnectionRequest.PREFIX);
    Object database = properties.remove(JDBC_DATABASE_NAME);
    if (database != null) {
      properties.put(ConnectionRequest.DATABASE, database);
    }
    List.of(JDBC_URL, JDBC_DATASOURCE_NAME, JDBC_DESCRIPTION).forEach(properties::remove);
    try {
      ConnectionRequest.parse(url, properties); // so that a wrong one is refused now
    } catch (BelfryException e) {
      throw new SQLException(e.getMessage(), e.code(), e);
    }
    BelfryDataSource source = BelfryDataSource.of(belfry);
    source.setUrl(url);
    properties.forEach((name, value) -> source.setProperty((String) name, (String) value));
    if (!url.equals(ConnectionRequest.PREFIX)) {
      synchronized (this) {
        holding.add(source);
      }
    }
    return source;
  }

  @Override
  public BelfryDataSource createConnectionPoolDataSource(@Nullable Properties given)
      throws SQLException {
    return createDataSource(given);
  }

  @Override
  public XADataSource createXADataSource(@Nullable Properties given) throws SQLException {
    throw new SQLFeatureNotSupportedException(
        "XA needs PREPARE TRANSACTION, which is not supported", SqlState.NOT_SUPPORTED);
  }

  @Override
  public Driver createDriver(@Nullable Properties given) throws SQLException {
    if (given != null && !given.isEmpty()) {
      throw new SQLException(
          "the driver has no property \"%s\". Give it with each connection."
              .formatted(given.keys().nextElement()),
          SqlState.INVALID_PARAMETER);
    }
    return BelfryDriver.of(belfry);
  }
}
