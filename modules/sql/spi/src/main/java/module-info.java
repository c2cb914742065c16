/** What extensions of SQL compile against: types, and the annotations of routines. */
module dev.belfry.sql.spi {
  requires transitive dev.belfry.api;
  requires com.google.common;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql.spi;
  exports dev.belfry.sql.spi.error;
  exports dev.belfry.sql.spi.type;
}
