/** A registry plugin that wakes every listener of the sender's database. */
module dev.belfry.registry.database {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.registry.RegistryPlugin with
      dev.belfry.registry.database.DatabaseRegistryPlugin;
}
