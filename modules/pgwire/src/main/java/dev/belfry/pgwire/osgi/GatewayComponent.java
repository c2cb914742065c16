package dev.belfry.pgwire.osgi;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.pgwire.Gateway;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the {@code Belfry} service for as long as there is one. It publishes the {@link Gateway},
 * or else the {@code BelfryException} that says why that could not start.
 */
@Component(service = {})
public final class GatewayComponent {
  private static final Logger LOG = LoggerFactory.getLogger(GatewayComponent.class);

  private @Nullable Gateway gateway;
  private ServiceRegistration<?> published;

  /** For Declarative Services. */
  @Activate
  public GatewayComponent(BundleContext context, @Reference Belfry belfry) {
    try {
      gateway = Gateway.start(belfry);
      String where = "listening for PostgreSQL clients on %s, port %d"
          .formatted(gateway.address().getHostString(), gateway.port());
      LOG.info(where);
      published = publish(context, Gateway.class, gateway, where);
    } catch (BelfryException e) {
      published = publish(context, BelfryException.class, e, e.getMessage());
    }
  }

  @Deactivate
  void deactivate() {
    published.unregister();
    if (gateway != null) {
      gateway.close();
    }
  }

  private static <T> ServiceRegistration<T> publish(
      BundleContext context, Class<T> type, T service, String description) {
    return context.registerService(
        type,
        service,
        FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_DESCRIPTION, description)));
  }
}
