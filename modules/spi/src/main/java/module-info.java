/** The plug points, and what plugins share. */
module dev.belfry.spi {
  requires transitive dev.belfry.api;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.spi;
  exports dev.belfry.spi.codec to
      dev.belfry.engine,
      dev.belfry.scan,
      dev.belfry.storage;
  exports dev.belfry.spi.index;
  exports dev.belfry.spi.io;
  exports dev.belfry.spi.log;
  exports dev.belfry.spi.scan;
  exports dev.belfry.spi.queue;
  exports dev.belfry.spi.registry;
}
