/** The operators and functions of texts and byte strings. */
module dev.belfry.sql.text {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.text;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.text.TextExtension;
}
