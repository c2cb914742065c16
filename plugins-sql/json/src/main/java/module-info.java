/** The types json, jsonb and jsonpath, with their operators and functions. */
module dev.belfry.sql.json {
  requires dev.belfry.sql.spi;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.json;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.json.JsonExtension;
}
