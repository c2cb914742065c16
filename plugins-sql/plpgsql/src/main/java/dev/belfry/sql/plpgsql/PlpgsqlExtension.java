package dev.belfry.sql.plpgsql;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.RoutineBody;
import dev.belfry.sql.spi.RoutineSource;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** The language PL/pgSQL, and the type of its cursors. */
@Component(service = SqlExtension.class)
public final class PlpgsqlExtension implements SqlExtension, Language {
  static final SqlType REFCURSOR = new CursorNameType();

  @Override
  public String name() {
    return "plpgsql";
  }

  @Override
  public Optional<String> version() {
    return Optional.of("1.0"); // as in PostgreSQL
  }

  @Override
  public List<SqlType> types() {
    return List.of(REFCURSOR);
  }

  @Override
  public List<Language> languages() {
    return List.of(this);
  }

  @Override
  public void run(String code, CallContext context) {
    new Program(code, null, context.sql()).call(context, new Object[0], row -> {});
  }

  @Override
  public RoutineBody compile(RoutineSource routine, NestedSql sql) {
    return new Program(routine.code(), routine, sql);
  }
}
