/** The functions that make UUIDs. */
module dev.belfry.sql.uuid {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.uuid;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.uuid.UuidExtension,
      dev.belfry.sql.uuid.OsspExtension;
}
