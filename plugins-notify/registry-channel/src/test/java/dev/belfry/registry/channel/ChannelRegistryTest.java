package dev.belfry.registry.channel;

import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.testkit.RegistryContract;

class ChannelRegistryTest extends RegistryContract {
  @Override
  protected RegistryPlugin plugin() {
    return new ChannelRegistryPlugin();
  }
}
