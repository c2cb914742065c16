package dev.belfry.sql.session;

import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.SessionPlanning;
import dev.belfry.sql.executor.rules.Firing;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.RowHandleType;
import dev.belfry.sql.planner.plan.TableSize;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Statement;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A statement that has been through all the stages, with what that rests on. */
record CompiledStatement(
    Executable executable,
    List<SqlType> parameters,
    List<ResultColumn> columns,
    Dependencies dependencies,
    List<TableSize> sizes,
    long heapBytes,
    boolean printsLongNumerics) {

  private static final long BYTES_PER_COLUMN = 256;

  /** A larger plan, with its literals, takes too long on an event loop to make or to run. */
  private static final long SHORT_BYTES = 256 << 10;

  /** Ends planning that has turned out not to be short. */
  private static final class NotShort extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /**
   * Binds, plans and compiles. Parameters that are declared unknown, or not at all, are inferred.
   * Without {@code waits}, it gives null if that may take long.
   */
  static @Nullable CompiledStatement of(
      SqlStatement statement, List<SqlType> declared, SessionContext context, boolean waits) {
    try {
      return InstalledExtensions.withCatalog(
          context::transaction,
          context.schemas::path,
          waits,
          catalog -> compile(statement, declared, context, catalog, waits));
    } catch (NotShort e) {
      return null;
    } catch (StackOverflowError e) { // nothing has happened yet that could be half done
      throw SqlError.TOO_COMPLEX.because("the statement nests too deeply");
    }
  }

  private static CompiledStatement compile(
      SqlStatement statement,
      List<SqlType> declared,
      SessionContext context,
      StatementCatalog catalog,
      boolean waits) {
    Reservation memory = context.beginPlan();
    LongConsumer reserve = bytes -> {
      memory.grow(bytes);
      if (!waits && memory.bytes() > SHORT_BYTES) {
        throw new NotShort();
      }
    };
    reserve.accept(statement.planBytes());
    Binder binder =
        new Binder(catalog, declared.stream().map(catalog::present).toList(), context, reserve);
    if (statement.variables != null) {
      binder.useVariables(statement.variables);
      binder.useTransitionTables(Firing.tablesOf(context.routines().trigger()));
    }
    BoundStatement bound = binder.bind((Statement.Data) statement.syntax);
    List<SqlType> parameters = binder.parameterTypes();
    Runnable beforeWork = () -> {
      if (!waits && (binder.readsSeveralSources() || !catalog.dependencies().isQuick())) {
        throw new NotShort();
      }
    };
    Planner planner =
        new Planner(binder.variables(), catalog, new SessionPlanning(context, beforeWork));
    Executable executable = context.withinStatement(() -> Executable.of(bound, planner, catalog));
    List<ResultColumn> columns = executable.columns().stream()
        .filter(column -> column.type() != RowHandleType.ROW_HANDLE)
        .map(column -> new ResultColumn(column.name(), column.type(), column.modifier()))
        .toList();
    return new CompiledStatement(
        executable,
        parameters,
        columns,
        catalog.dependencies(),
        planner.assumedSizes(),
        memory.bytes() + BYTES_PER_COLUMN * columns.size(),
        columns.stream().anyMatch(CompiledStatement::isUnboundedNumeric));
  }

  /** Whether it is small, touches few rows and calls nothing slow. */
  boolean isShort() {
    return executable.isShort()
        && dependencies.isQuick()
        && heapBytes <= SHORT_BYTES
        && !printsLongNumerics;
  }

  private static boolean isUnboundedNumeric(ResultColumn column) {
    SqlType type = column.type();
    return type.element().orElse(type) == Types.NUMERIC && column.modifier() == SqlType.NO_MODIFIER;
  }

  /** Whether the tables are still of about the sizes that its joins were chosen for. */
  boolean suitsSizes(ReadTransaction transaction) {
    for (int i = 0; i < sizes.size(); i++) {
      if (!sizes.get(i).stillHolds(transaction)) {
        return false;
      }
    }
    return true;
  }

  boolean hasCurrentExtensions() {
    return dependencies.holdsIn(InstalledExtensions.POINT);
  }
}
