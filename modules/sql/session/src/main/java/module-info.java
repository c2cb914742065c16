/** Sessions that speak PostgreSQL's SQL. */
module dev.belfry.sql {
  requires transitive dev.belfry.api;
  requires transitive dev.belfry.sql.spi;
  requires dev.belfry.sql.executor;
  requires com.google.common;
  requires com.ongres.saslprep;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static osgi.annotation;
  requires static osgi.core;
  requires static org.osgi.service.component.annotations;

  exports dev.belfry.sql.api;
  exports dev.belfry.sql.session to
      dev.belfry.console,
      dev.belfry.jdbc,
      dev.belfry.pgwire,
      dev.belfry.protocol,
      dev.belfry.shell;
  exports dev.belfry.sql.user to
      dev.belfry.console,
      dev.belfry.pgwire,
      dev.belfry.shell;

  uses dev.belfry.sql.spi.SqlExtension;

  provides dev.belfry.api.RuleEnforcer.Provider with
      dev.belfry.sql.session.GuestRules;
}
