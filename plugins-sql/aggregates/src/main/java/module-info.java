/** The aggregates count, sum, avg, min and max. */
module dev.belfry.sql.aggregates {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.aggregates;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.aggregates.AggregatesExtension;
}
