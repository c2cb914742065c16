/** The engine. It exports nothing, and is found as a service. */
module dev.belfry.engine {
  requires dev.belfry.notify;
  requires dev.belfry.scan;
  requires dev.belfry.slots;
  requires dev.belfry.storage;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires java.management;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.apache.felix.healthcheck.api;
  requires static org.jspecify;
  requires static org.osgi.service.component;
  requires static org.osgi.service.component.annotations;
  requires static org.osgi.service.metatype;
  requires static osgi.annotation;
  requires static osgi.core;

  uses dev.belfry.api.RuleEnforcer.Provider;
  uses dev.belfry.spi.index.IndexPlugin;
  uses dev.belfry.spi.log.LogPlugin;
  uses dev.belfry.spi.queue.QueuePlugin;
  uses dev.belfry.spi.registry.RegistryPlugin;
  uses dev.belfry.spi.scan.ScanPlugin;

  provides dev.belfry.api.Belfry.Provider with
      dev.belfry.engine.EngineProvider;
}
