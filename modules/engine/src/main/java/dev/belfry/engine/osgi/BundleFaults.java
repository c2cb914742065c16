package dev.belfry.engine.osgi;

import static java.util.stream.Collectors.joining;

import dev.belfry.slots.Plugins;
import dev.belfry.spi.Plugin;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;

/** Tells why a bundle that has started does not work, by its id. The answer is empty if it does. */
final class BundleFaults implements LongFunction<String> {
  private final BundleContext context;
  private final ServiceComponentRuntime components;
  private final Plugins plugins;

  BundleFaults(BundleContext context, ServiceComponentRuntime components, Plugins plugins) {
    this.context = context;
    this.components = components;
    this.plugins = plugins;
  }

  @Override
  public String apply(long bundleId) {
    Bundle bundle = context.getBundle(bundleId);
    return Stream.concat(
            failedPlugins(plugin -> bundle.equals(FrameworkUtil.getBundle(plugin.getClass()))),
            failedComponents(bundle))
        .collect(joining("; "));
  }

  Stream<String> failedPlugins(Predicate<Plugin> which) {
    return plugins.all(Plugin.class).stream()
        .filter(which)
        .flatMap(plugin -> plugins.failure(plugin).stream());
  }

  /** Those of these bundles, or without any, of all. */
  Stream<String> failedComponents(Bundle... bundles) {
    return components.getComponentDescriptionDTOs(bundles).stream()
        .flatMap(description -> components.getComponentConfigurationDTOs(description).stream())
        .filter(component -> component.state == ComponentConfigurationDTO.FAILED_ACTIVATION)
        .map(component -> "the component %s failed to activate: %s"
            .formatted(component.description.name, rootCause(String.valueOf(component.failure))));
  }

  private static String rootCause(String stackTrace) {
    String mark = "Caused by: ";
    int last = stackTrace.lastIndexOf(mark);
    return stackTrace
        .substring(last < 0 ? 0 : last + mark.length())
        .lines()
        .findFirst()
        .orElse("");
  }
}
