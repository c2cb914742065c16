package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Statement;
import java.util.List;

/** A statement that has been through all the stages, with what that rests on. */
record CompiledStatement(
    Executable executable,
    List<SqlType> parameters,
    List<ResultColumn> columns,
    Dependencies dependencies,
    long heapBytes) {

  private static final long BYTES_PER_COLUMN = 256;

  /**
   * Binds, plans and compiles. Parameters that are declared unknown, or not at all, are inferred.
   */
  static CompiledStatement of(
      SqlStatement statement, List<SqlType> declared, SessionContext context) {
    return InstalledExtensions.withCatalog(context::transaction, catalog -> {
      Reservation memory = context.beginPlan();
      memory.grow(statement.planBytes());
      Binder binder = new Binder(
          catalog,
          declared.stream().map(type -> present(type, catalog)).toList(),
          context,
          memory::grow);
      BoundStatement bound = binder.bind((Statement.Data) statement.syntax);
      List<SqlType> parameters = binder.parameterTypes();
      Executable executable = Executable.compile(Planner.plan(bound, binder.variables(), catalog));
      List<ResultColumn> columns = executable.columns().stream()
          .map(column -> new ResultColumn(column.name(), column.type(), column.modifier()))
          .toList();
      return new CompiledStatement(
          executable,
          parameters,
          columns,
          catalog.dependencies(),
          memory.bytes() + BYTES_PER_COLUMN * columns.size());
    });
  }

  boolean hasCurrentExtensions() {
    return dependencies.edition() == InstalledExtensions.POINT.current().number();
  }

  /** The version of a type that this catalog has. */
  private static SqlType present(SqlType type, StatementCatalog catalog) {
    return catalog
        .type(type.oid())
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("there is no type " + quote(type.name())));
  }
}
