/** The language PL/pgSQL. */
module dev.belfry.sql.plpgsql {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.plpgsql;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.plpgsql.PlpgsqlExtension;
}
