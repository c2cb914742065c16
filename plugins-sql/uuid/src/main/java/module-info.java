/** The functions that make UUIDs. */
open module dev.belfry.sql.uuid {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.uuid.UuidExtension;
}
