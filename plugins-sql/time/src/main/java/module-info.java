/** Intervals, and the operators, casts and functions of dates and times. */
open module dev.belfry.sql.time {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.time.TimeExtension;
}
