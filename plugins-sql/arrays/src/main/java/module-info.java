/** The operators, functions and aggregates of arrays. */
module dev.belfry.sql.arrays {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.arrays;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.arrays.ArraysExtension;
}
