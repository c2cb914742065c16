/** Binds SQL statements to typed trees, and plans them. */
module dev.belfry.sql.planner {
  requires transitive dev.belfry.sql.syntax;
  requires transitive dev.belfry.sql.catalog;
  requires com.google.common;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql.planner to
      dev.belfry.sql.executor,
      dev.belfry.sql.live,
      dev.belfry.sql;
  exports dev.belfry.sql.planner.bind to
      dev.belfry.sql.executor,
      dev.belfry.sql;
  exports dev.belfry.sql.planner.bound to
      dev.belfry.sql.executor,
      dev.belfry.sql.live,
      dev.belfry.sql;
  exports dev.belfry.sql.planner.deparse to
      dev.belfry.sql;
  exports dev.belfry.sql.planner.plan to
      dev.belfry.sql.executor,
      dev.belfry.sql.live,
      dev.belfry.sql;
}
