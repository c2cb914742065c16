package dev.belfry.registry.database;

import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import org.osgi.service.component.annotations.Component;

/** The registry named {@code database}. */
@Component(service = RegistryPlugin.class)
@ProvidesPlugin(slot = "registry", name = "database")
public final class DatabaseRegistryPlugin implements RegistryPlugin {
  @Override
  public String name() {
    return "database";
  }

  @Override
  public Registry create(Settings settings) {
    return new DatabaseRegistry();
  }
}
