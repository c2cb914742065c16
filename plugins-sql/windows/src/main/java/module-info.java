/** The window functions. */
module dev.belfry.sql.windows {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.windows;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.windows.WindowsExtension;
}
