package dev.belfry.registry.database;

import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.testkit.RegistryContract;

class DatabaseRegistryTest extends RegistryContract {
  @Override
  protected RegistryPlugin plugin() {
    return new DatabaseRegistryPlugin();
  }
}
