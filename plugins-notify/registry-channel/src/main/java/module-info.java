/** A registry plugin whose commits visit only the listeners that they concern. */
module dev.belfry.registry.channel {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.registry.RegistryPlugin with
      dev.belfry.registry.channel.ChannelRegistryPlugin;
}
