/** A single-table subset of PostgreSQL's SQL, run through the API. */
module dev.belfry.sql {
  requires transitive dev.belfry.api;
  requires com.google.common;
  requires com.ongres.saslprep;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql.api;
  exports dev.belfry.sql to
      dev.belfry.console,
      dev.belfry.pgwire,
      dev.belfry.shell;
  exports dev.belfry.sql.type to
      dev.belfry.console,
      dev.belfry.pgwire,
      dev.belfry.shell;
}
