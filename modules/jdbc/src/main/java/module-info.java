/** JDBC for an engine in this process. */
module dev.belfry.jdbc {
  requires transitive dev.belfry.api;
  requires transitive java.sql;
  requires dev.belfry.protocol;
  requires dev.belfry.sql;
  requires org.postgresql.jdbc;
  // PostgreSQL's driver is an automatic module, and so cannot ask for these itself.
  requires java.management;
  requires java.naming;
  requires static flyway.core;
  requires static org.jspecify;
  requires static org.osgi.service.component;
  requires static org.osgi.service.component.annotations;
  requires static org.osgi.service.jdbc;
  requires static osgi.annotation;
  requires static osgi.core;
  requires static spring.beans;
  requires static spring.context;
  requires static spring.core;

  exports dev.belfry.jdbc;
  exports dev.belfry.jdbc.socket to
      org.postgresql.jdbc;

  provides java.sql.Driver with
      dev.belfry.jdbc.BelfryDriver;
}
