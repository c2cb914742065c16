/** The relations and functions of pg_catalog and information_schema. */
module dev.belfry.sql.pgcatalog {
  requires dev.belfry.sql.catalog;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.pgcatalog.function;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.pgcatalog.CatalogExtension;
}
