/** A single-table subset of PostgreSQL's SQL, run through the API. */
module dev.belfry.sql {
  requires transitive dev.belfry.api;
  requires com.google.common;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.sql;
  exports dev.belfry.sql.type;
}
