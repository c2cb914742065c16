/** The functions that tell of the session and change its settings. */
module dev.belfry.sql.system {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.system;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.system.SystemExtension;
}
