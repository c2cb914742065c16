/** The functions of enums and rows, and the casts of object identifiers. */
module dev.belfry.sql.types {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.types;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.types.TypesExtension;
}
