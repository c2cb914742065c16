/** Lends out plugins, and replaces them while work goes on. It knows nothing of databases. */
module dev.belfry.slots {
  requires transitive dev.belfry.spi;
  requires com.google.common;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.slots to
      dev.belfry.engine,
      dev.belfry.notify,
      dev.belfry.storage;
  exports dev.belfry.slots.extension to
      dev.belfry.sql,
      dev.belfry.sql.catalog;
}
