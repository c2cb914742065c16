/** Arithmetic, and the casts and functions of numbers. */
open module dev.belfry.sql.numbers {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.numbers.NumbersExtension;
}
