/** A registry plugin that wakes the interested listeners and advances the others. */
module dev.belfry.registry.direct {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.registry.RegistryPlugin with
      dev.belfry.registry.direct.DirectRegistryPlugin;
}
