package dev.belfry.relay.osgi;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.relay.Relay;
import dev.belfry.relay.RelaySettings;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Relays for the {@code Belfry} service, if its settings name a NATS server. If they are wrong it
 * publishes the {@code BelfryException} that says why.
 */
@Component(service = {})
public final class RelayComponent {
  private Runnable stop = () -> {};

  /** For Declarative Services. */
  @Activate
  public RelayComponent(BundleContext context, @Reference Belfry belfry) {
    try {
      if (!belfry.settings().get(RelaySettings.URL).isBlank()) {
        stop = Relay.start(belfry)::close;
      }
    } catch (BelfryException e) {
      stop = context.registerService(
              BelfryException.class,
              e,
              FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_DESCRIPTION, e.getMessage())))
          ::unregister;
    }
  }

  @Deactivate
  void deactivate() {
    stop.run();
  }
}
