package dev.belfry.engine.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.engine.Engine;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.scan.ScanPlugin;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the engine once each slot has a candidate. After a failure it tries again whenever a plugin
 * arrives or the configuration changes.
 */
@Component(
    configurationPid = EngineComponent.PID,
    service = LongPredicate.class,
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
public final class EngineComponent implements LongPredicate {
  static final String PID = "dev.belfry";

  private static final Logger LOG = LoggerFactory.getLogger("dev.belfry.engine.osgi.open");

  private final Plugins plugins;
  private final BundleContext context;
  private Map<String, ?> admin = Map.of();
  private boolean active;
  private @Nullable Engine engine;
  private @Nullable Configuration applied;

  /** The engine, or the reason why there is none. */
  private @Nullable ServiceRegistration<?> published;

  /** For Declarative Services. */
  @Activate
  public EngineComponent(BundleContext context) {
    this.context = context;
    this.plugins = new Plugins(new AbsentBundles(context)::find);
  }

  @Activate
  synchronized void activate(Map<String, ?> properties) {
    admin = properties;
    active = true;
    open();
  }

  /** Swaps slots in place. Any other change reopens the engine. */
  @Modified
  synchronized void modified(Map<String, ?> properties) {
    admin = properties;
    try {
      if (engine == null || !swapTo(engine, Configuration.read(context::getProperty, admin))) {
        close();
        open();
      }
    } catch (BelfryException e) {
      LOG.error("the new configuration was not applied: {}", e.getMessage());
    }
  }

  @Deactivate
  synchronized void deactivate() {
    active = false;
    close();
  }

  void add(Plugin plugin, ServiceReference<?> service) {
    plugins.add(plugin, AbsentBundles.originOf(service.getBundle()));
    open();
  }

  void remove(Plugin plugin) {
    // The whole container is going down, so close in good order while the plugin is still there.
    if (context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.STOPPING) {
      deactivate();
    }
    plugins.remove(plugin);
  }

  /** Whether a bundle's plugin failed to take over, so that the one it replaces must stay. */
  @Override
  public boolean test(long bundleId) {
    Bundle bundle = context.getBundle(bundleId);
    return plugins.all(Plugin.class).stream()
        .anyMatch(plugin -> plugins.failure(plugin).isPresent()
            && FrameworkUtil.getBundle(plugin.getClass()).equals(bundle));
  }

  /** False, having done nothing, if more than the choice of plugins has changed. */
  private boolean swapTo(Engine running, Configuration wanted) {
    if (applied == null || !applied.directory().equals(wanted.directory())) {
      return false;
    }
    MapDifference<String, String> change = Maps.difference(applied.values(), wanted.values());
    Map<String, Object> changed = new HashMap<>(change.entriesDiffering());
    changed.putAll(change.entriesOnlyOnLeft());
    changed.putAll(change.entriesOnlyOnRight());
    List<String> slots = Arrays.stream(PlugPoint.values())
        .map(PlugPoint::slot)
        .filter(slot -> changed.containsKey("belfry." + slot))
        .toList();
    if (slots.size() < changed.size()) {
      return false;
    }
    for (String slot : slots) {
      String name = wanted.values().get("belfry." + slot);
      if (name != null) {
        running.management().usePlugin(slot, name);
      }
    }
    applied = wanted;
    return true;
  }

  private synchronized void open() {
    if (!active
        || engine != null
        || Arrays.stream(PlugPoint.values())
            .anyMatch(point -> plugins.all(point.type).isEmpty())) {
      return;
    }
    withdraw();
    try {
      applied = Configuration.read(context::getProperty, admin);
      engine = Engine.open(applied.directory(), applied.settings(), plugins);
      publish(Belfry.class, engine, "Belfry on " + applied.directory());
    } catch (BelfryException e) {
      LOG.error(e.getMessage());
      publish(BelfryException.class, e, e.getMessage());
    }
  }

  private void close() {
    withdraw();
    Engine closing = engine;
    engine = null;
    if (closing != null) {
      closing.close();
    }
  }

  private <T> void publish(Class<T> type, T service, String description) {
    published = context.registerService(
        type,
        service,
        FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_DESCRIPTION, description)));
  }

  private void withdraw() {
    if (published != null) {
      published.unregister();
      published = null;
    }
  }
}
