package dev.belfry.engine.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.engine.Engine;
import dev.belfry.engine.EngineProvider;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.log.LogPlugin;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.scan.ScanPlugin;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkListener;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the engine once each slot has a candidate. After a failure it tries again whenever a plugin
 * arrives or the configuration changes.
 */
@Component(
    configurationPid = EngineComponent.PID,
    service = {},
    name = "dev.belfry.engine",
    immediate = true,
    reference = {
      @Reference(
          name = "index",
          service = IndexPlugin.class,
          cardinality = MULTIPLE,
          policy = DYNAMIC,
          bind = "add",
          unbind = "remove"),
      @Reference(
          name = "log",
          service = LogPlugin.class,
          cardinality = MULTIPLE,
          policy = DYNAMIC,
          bind = "add",
          unbind = "remove"),
      @Reference(
          name = "queue",
          service = QueuePlugin.class,
          cardinality = MULTIPLE,
          policy = DYNAMIC,
          bind = "add",
          unbind = "remove"),
      @Reference(
          name = "registry",
          service = RegistryPlugin.class,
          cardinality = MULTIPLE,
          policy = DYNAMIC,
          bind = "add",
          unbind = "remove"),
      @Reference(
          name = "scan",
          service = ScanPlugin.class,
          cardinality = MULTIPLE,
          policy = DYNAMIC,
          bind = "add",
          unbind = "remove")
    })
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=dev.belfry.api.Belfry",
    uses = Belfry.class)
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=dev.belfry.api.Belfry$Provider",
    uses = Belfry.class)
public final class EngineComponent {
  static final String PID = "dev.belfry";

  private static final Logger LOG = LoggerFactory.getLogger("dev.belfry.engine.osgi.open");

  private final Plugins plugins;
  private final BundleContext context;
  private final BundleFaults faults;
  private final FrameworkListener onFrameworkEvent = event -> open();

  /** Undoes the publishing of the engine, or of the reason why there is none. */
  private final Deque<Runnable> withdrawals = new ArrayDeque<>();

  /** Null unless this component is active. */
  private @Nullable Configuration configuration;

  private volatile @Nullable Engine engine;

  /** For Declarative Services. */
  @Activate
  public EngineComponent(BundleContext context, @Reference ServiceComponentRuntime components) {
    this.context = context;
    this.plugins = new Plugins(new AbsentBundles(context)::find);
    this.faults = new BundleFaults(context, components, plugins);
  }

  @Activate
  synchronized void activate(Map<String, ?> properties) {
    configuration = Configuration.of(context, properties);
    if (frameworkState() == Bundle.STARTING) {
      context.addFrameworkListener(onFrameworkEvent);
    }
    open();
  }

  /** Follows outside the monitor, for which a plugin may wait with the framework's lock held. */
  @Modified
  void modified(Map<String, ?> properties) {
    Configuration wanted = Configuration.of(context, properties);
    Engine staying = reconfigure(wanted);
    if (staying != null) {
      staying.settingsOwner().follow(wanted.values());
    }
  }

  @Deactivate
  synchronized void deactivate() {
    context.removeFrameworkListener(onFrameworkEvent);
    configuration = null;
    close();
  }

  void add(Plugin plugin, ServiceReference<?> service) {
    plugins.add(plugin, AbsentBundles.originOf(service.getBundle()));
    open();
    Engine serving = engine;
    if (serving != null) {
      serving.settingsOwner().retryConfiguration();
    }
  }

  void remove(Plugin plugin) {
    // The whole container is going down, so close in good order while the plugin is still there.
    if (frameworkState() == Bundle.STOPPING) {
      deactivate();
    }
    plugins.remove(plugin);
  }

  /**
   * Only another data directory reopens the engine, and it goes back if that cannot be opened.
   * Returns the engine if it has stayed open.
   */
  private synchronized @Nullable Engine reconfigure(Configuration wanted) {
    Configuration before = configuration;
    Engine serving = engine;
    configuration = wanted;
    if (before != null && before.directory().equals(wanted.directory())) {
      open();
      return serving;
    }
    close();
    open();
    if (before != null && serving != null && engine == null && hasPlugins()) {
      configuration = wanted.refusedBy(before.directory());
      open();
    }
    return null;
  }

  private synchronized void open() {
    if (configuration != null && engine == null && hasPlugins()) {
      withdraw();
      try {
        Engine opened =
            Engine.open(configuration.directory(), configuration.sources(context), plugins);
        engine = opened;
        publish(opened, "Belfry on " + configuration.directory());
      } catch (BelfryException e) {
        LOG.error(e.getMessage());
        register(BelfryException.class, e, Constants.SERVICE_DESCRIPTION, e.getMessage());
      }
    }
  }

  /** While a framework starts its bundles, the chosen plugin may be among those still to come. */
  private boolean hasPlugins() {
    boolean moreToCome = frameworkState() == Bundle.STARTING
        && plugins.absent().stream().anyMatch(absent -> !absent.state().equals("unresolved"));
    return !moreToCome
        && Arrays.stream(PlugPoint.values())
            .noneMatch(
                point -> point != PlugPoint.LOG && plugins.all(point.type).isEmpty());
  }

  private void publish(Engine opened, String description) {
    opened
        .management()
        .addStatus(
            ContainerHealth.NAME, new ContainerHealth(context, faults, opened.settingsOwner()));
    BelfryPerBundle views = new BelfryPerBundle(opened);
    context.addBundleListener(views);
    withdrawals.push(() -> context.removeBundleListener(views));
    register(LongFunction.class, faults, "belfry.entry", "faults");
    register(
        Belfry.Provider.class,
        new EngineProvider(plugins),
        Constants.SERVICE_DESCRIPTION,
        "Opens further engines");
    register(Belfry.class, views, Constants.SERVICE_DESCRIPTION, description);
  }

  private void close() {
    withdraw();
    Engine closing = engine;
    engine = null;
    if (closing != null) {
      closing.close();
    }
  }

  private void register(Class<?> type, Object service, String property, String value) {
    ServiceRegistration<?> registration = context.registerService(
        type.getName(), service, FrameworkUtil.asDictionary(Map.of(property, value)));
    withdrawals.push(registration::unregister);
  }

  private void withdraw() {
    while (!withdrawals.isEmpty()) {
      withdrawals.pop().run();
    }
  }

  private int frameworkState() {
    return context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState();
  }
}
