/** Arithmetic, and the casts and functions of numbers. */
module dev.belfry.sql.numbers {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.numbers;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.numbers.NumbersExtension;
}
