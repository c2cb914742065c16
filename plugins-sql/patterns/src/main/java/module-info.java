/** Regular expressions and SIMILAR TO. */
module dev.belfry.sql.patterns {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.patterns;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.patterns.PatternsExtension;
}
