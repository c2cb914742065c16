package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.VOID;

import com.google.common.collect.Lists;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.RoutineBody;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function or procedure in SQL: statements, of which the last gives the result. */
final class SqlBody implements RoutineBody {
  static final String LANGUAGE = "sql";

  private final StoredRoutine routine;
  private final SessionSql sql;
  private final List<NestedStatement> statements;

  SqlBody(StoredRoutine routine, SessionSql sql) {
    this.routine = routine;
    this.sql = sql;
    this.statements = sql.parse(routine.code());
  }

  /** Fails if a statement is faulty as things are now, or the last gives something else. */
  boolean check() {
    if (routine.parameters().stream().anyMatch(one -> Signature.isPolymorphic(one.type()))) {
      return false;
    }
    List<ResultColumn> columns = List.of();
    for (NestedStatement statement : statements) {
      columns = statement.describe(routine.variables(List.of()));
    }
    checkResult(Lists.transform(columns, ResultColumn::type));
    return true;
  }

  @Override
  public @Nullable Object call(
      CallContext context, @Nullable Object[] arguments, Consumer<@Nullable Object> rows) {
    List<@Nullable Object> inputs = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      if (routine.parameters().get(i).mode().isInput()) {
        inputs.add(arguments[i]);
      }
    }
    SqlVariables variables = routine.variables(inputs);
    Object result = null;
    for (int i = 0; i < statements.size(); i++) {
      int number = i + 1;
      Supplier<String> place =
          () -> "SQL function " + quote(routine.name()) + " statement " + number;
      sql.describeCaller(place);
      try (SqlRows given = statements.get(i).run(variables)) {
        if (number == statements.size() && routine.result() != VOID) {
          result = results(given, rows);
        } else {
          while (given.next()) {} // for their effects
        }
      } catch (BelfryException e) {
        throw e.within(place.get());
      }
    }
    return result;
  }

  private @Nullable Object results(SqlRows given, Consumer<@Nullable Object> rows) {
    List<SqlType> types = Lists.transform(given.type().fields(), RowType.Field::type);
    boolean isValue = givesValue(types);
    if (!isValue || !Conversions.isSame(types.get(0), routine.result())) {
      checkResult(types);
    }
    NestedSql.DeclaredType result =
        new NestedSql.DeclaredType(routine.result(), SqlType.NO_MODIFIER);
    while (given.next()) {
      Object value = isValue
          ? sql.convert(given.get(0), types.get(0), result)
          : sql.convert(given.row(), given.type(), result);
      if (!routine.returnsSet()) {
        return value;
      }
      rows.accept(value);
    }
    return null;
  }

  /** Whether the one column is the result, and not its one field. */
  private boolean givesValue(List<SqlType> columns) {
    SqlType result = routine.result();
    return columns.size() == 1
        && (!(result instanceof RowType wanted)
            || (!routine.isProcedure()
                && columns.get(0) instanceof RowType row
                && (row.oid() == wanted.oid()
                    || (row.isAnonymous() && wanted.fields().size() != 1))));
  }

  private void checkResult(List<SqlType> columns) {
    SqlType result = routine.result();
    if (result == VOID || (result == Types.RECORD && !columns.isEmpty())) {
      return;
    }
    boolean isValue = givesValue(columns);
    List<SqlType> wanted = !isValue && result instanceof RowType row
        ? Lists.transform(row.fields(), RowType.Field::type)
        : List.of(result);
    if (columns.size() != wanted.size()
        || !IntStream.range(0, columns.size())
            .allMatch(i -> sql.conversions.assigns(columns.get(i), wanted.get(i)))) {
      throw SqlError.BAD_FUNCTION_DEFINITION.because(
          "function %s returns %s, but its last statement gives %s"
              .formatted(quote(routine.name()), wanted, columns));
    }
  }
}
