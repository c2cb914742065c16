/** The types, routines and tables that a statement's names can mean. */
module dev.belfry.sql.catalog {
  requires transitive dev.belfry.sql.spi;
  requires transitive dev.belfry.sql.syntax;
  requires transitive dev.belfry.slots;
  requires com.google.common;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql.catalog to
      dev.belfry.sql.planner,
      dev.belfry.sql.executor,
      dev.belfry.sql.pgcatalog,
      dev.belfry.sql.live,
      dev.belfry.sql;
}
