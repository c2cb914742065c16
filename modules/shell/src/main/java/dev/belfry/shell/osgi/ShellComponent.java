package dev.belfry.shell.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.shell.command.Bundles;
import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.gogo.GogoCommand;
import dev.belfry.shell.text.ShellFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Offers the commands. They stay while the engine is away, so that a shell can start it again. */
@Component(service = Host.class, immediate = true)
public final class ShellComponent implements Host {
  private final BundleContext context;
  private final List<ServiceRegistration<?>> registrations = new ArrayList<>();

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  private volatile @Nullable Belfry belfry;

  /** For Declarative Services. */
  @Activate
  public ShellComponent(BundleContext context) {
    this.context = context;
    for (String name : Commands.names()) {
      int colon = name.indexOf(':');
      registrations.add(context.registerService(
          Function.class,
          new GogoCommand(name, this),
          FrameworkUtil.asDictionary(Map.of(
              CommandProcessor.COMMAND_SCOPE,
              name.substring(0, colon),
              CommandProcessor.COMMAND_FUNCTION,
              new String[] {name.substring(colon + 1)}))));
    }
  }

  @Deactivate
  void deactivate() {
    registrations.forEach(ServiceRegistration::unregister);
  }

  @Override
  public Belfry belfry() {
    Belfry open = belfry;
    if (open == null) {
      ServiceReference<?> failure = context.getServiceReference(BelfryException.class);
      throw new ShellFailure("the engine is not running"
          + (failure == null
              ? ". See felix:lb."
              : ": " + failure.getProperty(Constants.SERVICE_DESCRIPTION)));
    }
    return open;
  }

  @Override
  public Bundles bundles() {
    return new FrameworkBundles(context);
  }
}
