package dev.belfry.registry.direct;

import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import org.osgi.service.component.annotations.Component;

/** The registry named {@code direct}. */
@Component(service = RegistryPlugin.class)
@ProvidesPlugin(slot = "registry", name = "direct")
public final class DirectRegistryPlugin implements RegistryPlugin {
  @Override
  public String name() {
    return "direct";
  }

  @Override
  public Registry create(Settings settings) {
    return new DirectRegistry();
  }
}
