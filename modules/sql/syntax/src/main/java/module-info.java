/** Parses SQL into syntax trees. */
module dev.belfry.sql.syntax {
  requires transitive dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql.syntax to
      dev.belfry.sql.catalog,
      dev.belfry.sql.pgcatalog,
      dev.belfry.sql.planner,
      dev.belfry.sql.executor,
      dev.belfry.sql.live,
      dev.belfry.sql;
}
