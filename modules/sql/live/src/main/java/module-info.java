/** Keeps the results of live queries current. */
module dev.belfry.sql.live {
  requires dev.belfry.sql.executor;
  requires com.google.common;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.live;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.live.LiveExtension;
}
