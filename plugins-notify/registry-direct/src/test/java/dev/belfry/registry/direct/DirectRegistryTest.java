package dev.belfry.registry.direct;

import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.testkit.RegistryContract;

class DirectRegistryTest extends RegistryContract {
  @Override
  protected RegistryPlugin plugin() {
    return new DirectRegistryPlugin();
  }
}
