package dev.belfry.console.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Opens the console with the engine's settings, or publishes the {@code BelfryException} that says
 * why it cannot. It outlasts that engine, so that {@code /health} can say "down" and an operator
 * can start the engine's bundle again.
 */
@Component(service = {})
@Header(
    name = Constants.DYNAMICIMPORT_PACKAGE,
    value =
        "jakarta.servlet,jakarta.servlet.*,org.apache.felix.webconsole.*,org.osgi.service.servlet.*")
public final class ConsoleComponent {
  private final BundleContext context;
  private final ConfigurationAdmin admin;

  private volatile @Nullable Belfry engine;
  private List<Object> openedWith = List.of();
  private @Nullable Site site;
  private @Nullable ServiceRegistration<?> failure;

  /** For Declarative Services. */
  @Activate
  public ConsoleComponent(BundleContext context, @Reference ConfigurationAdmin admin) {
    this.context = context;
    this.admin = admin;
  }

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  synchronized void bindEngine(Belfry belfry) {
    engine = belfry;
    try {
      Settings settings = belfry.settings();
      if (failure != null || !ConsoleSettings.valuesIn(settings).equals(openedWith)) {
        deactivate();
        openedWith = ConsoleSettings.valuesIn(settings);
        if (settings.get(ConsoleSettings.ENABLED)) {
          site = Site.open(context, admin, settings, () -> Optional.ofNullable(engine));
        } else {
          HttpPort.close(admin);
        }
      }
    } catch (BelfryException e) {
      fail(e);
    } catch (RuntimeException | LinkageError e) {
      fail(new BelfryException(SqlState.INTERNAL_ERROR, "the console cannot start: " + e, e));
    }
  }

  synchronized void unbindEngine(Belfry belfry) {
    if (belfry.equals(engine)) {
      engine = null;
    }
  }

  @Deactivate
  synchronized void deactivate() {
    if (failure != null) {
      failure.unregister();
      failure = null;
    }
    if (site != null) {
      site.close();
      site = null;
    }
  }

  private void fail(BelfryException cause) {
    failure = context.registerService(
        BelfryException.class,
        cause,
        FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_DESCRIPTION, cause.getMessage())));
  }
}
