/** Intervals, and the operators, casts and functions of dates and times. */
module dev.belfry.sql.time {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.time;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.time.TimeExtension;
}
