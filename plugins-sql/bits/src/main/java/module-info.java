/** Bit strings. */
module dev.belfry.sql.bits {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.bits;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.bits.BitsExtension;
}
