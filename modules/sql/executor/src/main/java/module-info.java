/** Runs the plans of SQL statements, as calls on the API. */
module dev.belfry.sql.executor {
  requires transitive dev.belfry.sql.planner;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql.executor to
      dev.belfry.sql.live,
      dev.belfry.sql;
  exports dev.belfry.sql.executor.copy to
      dev.belfry.sql;
  exports dev.belfry.sql.executor.definition to
      dev.belfry.sql;
  exports dev.belfry.sql.executor.expression to
      dev.belfry.sql.live,
      dev.belfry.sql;
  exports dev.belfry.sql.executor.live to
      dev.belfry.sql.live,
      dev.belfry.sql;
  exports dev.belfry.sql.executor.rules to
      dev.belfry.sql;
  exports dev.belfry.sql.executor.spill to
      dev.belfry.sql.live,
      dev.belfry.sql;
}
