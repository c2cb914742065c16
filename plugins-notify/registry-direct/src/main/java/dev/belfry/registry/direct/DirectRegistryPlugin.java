package dev.belfry.registry.direct;

import dev.belfry.api.Settings;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import org.osgi.service.component.annotations.Component;

/** The registry named {@code direct}. */
@Component(service = RegistryPlugin.class)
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
