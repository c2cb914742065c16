package dev.belfry.shell.osgi;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.gogo.GogoCommand;
import dev.belfry.shell.text.ShellFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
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
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers the commands. They stay while the engine is away, so that a shell can start it again. */
@Component(service = {})
public final class ShellComponent implements Host {
  private static final Logger LOG = LoggerFactory.getLogger(ShellComponent.class);

  private final BundleContext context;
  private final LauncherEntryPoint entry;
  private final List<ServiceRegistration<?>> registrations = new ArrayList<>();
  private volatile @Nullable Belfry belfry;

  /** For Declarative Services. */
  @Activate
  public ShellComponent(BundleContext context) {
    this.context = context;
    entry = new LauncherEntryPoint(context, this);
    for (String name : Commands.names()) {
      int colon = name.indexOf(':');
      register(
          Function.class,
          new GogoCommand(name, this),
          Map.of(
              CommandProcessor.COMMAND_SCOPE,
              name.substring(0, colon),
              CommandProcessor.COMMAND_FUNCTION,
              new String[] {name.substring(colon + 1)}));
    }
    register(ToIntBiFunction.class, entry, Map.of("belfry.entry", "shell"));
  }

  @Deactivate
  void deactivate() throws IOException {
    registrations.forEach(ServiceRegistration::unregister);
    entry.close();
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  void setBelfry(Belfry opened) {
    belfry = opened;
    // The launcher checks the first settings itself. Later ones come from Configuration Admin.
    if (entry.hasChecked()) {
      DeclaredSettings.problems(opened, this).forEach(problem -> LOG.warn(problem));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  void unsetBelfry(Belfry closing) {
    if (belfry == closing) {
      belfry = null;
    }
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
  public List<Setting<?>> otherSettings() {
    return DeclaredSettings.of(context.getBundles());
  }

  private void register(Class<?> type, Object service, Map<String, ?> properties) {
    registrations.add(
        context.registerService(type.getName(), service, FrameworkUtil.asDictionary(properties)));
  }
}
