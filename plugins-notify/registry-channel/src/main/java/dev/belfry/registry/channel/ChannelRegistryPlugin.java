package dev.belfry.registry.channel;

import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import org.osgi.service.component.annotations.Component;

/** The registry named {@code channel}. */
@Component(service = RegistryPlugin.class)
@ProvidesPlugin(slot = "registry", name = "channel")
public final class ChannelRegistryPlugin implements RegistryPlugin {
  @Override
  public String name() {
    return "channel";
  }

  @Override
  public Registry create(Settings settings) {
    return new ChannelRegistry();
  }
}
