package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Expression;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Binds the names that stand for the variables of a routine.
 *
 * @param references gives the value of the variable with a number
 */
record VariableBinder(SqlVariables variables, IntFunction<BoundExpression> references) {
  /** Null unless the name means a variable, or a field of one. */
  @Nullable
  BoundExpression bind(Expression.Name name, Scope scope) {
    int variable = variables.find(name.table(), name.column());
    int row = variable >= 0 || name.table() == null ? -1 : findRow(name.table());
    if (variable < 0 && row < 0) {
      return null;
    }
    if (scope.knows(name)) {
      boolean fits = row < 0 || ((RowType) variables.typeOf(row)).positionOf(name.column()) >= 0;
      if (!fits || variables.conflict() == SqlVariables.Conflict.USE_COLUMN) {
        return null;
      } else if (variables.conflict() == SqlVariables.Conflict.ERROR) {
        throw SqlError.AMBIGUOUS_COLUMN.at(
            name.position(),
            quote(name.column()) + " is ambiguous: it is both a variable and a column");
      }
    }
    return variable >= 0
        ? references.apply(variable)
        : field(requireNonNull(name.table()), row, name.column());
  }

  /** The variable of {@code name.*}; null if that means a table. */
  @Nullable
  BoundExpression row(@Nullable String name, Scope scope) {
    int row = name == null || scope.hasTable(name) ? -1 : findRow(name);
    return row < 0 ? null : references.apply(row);
  }

  BoundExpression parameter(int number) {
    int variable = variables.find(null, "$" + number);
    if (variable < 0) {
      throw SqlError.UNKNOWN_PARAMETER.because("there is no parameter $" + number);
    }
    return references.apply(variable);
  }

  /** The cursor that a name means: the one in the variable of that name, if there is such. */
  String cursor(String name) {
    int variable = variables.find(null, name);
    return variable >= 0 && variables.valueOf(variable) instanceof String held ? held : name;
  }

  private int findRow(String name) {
    int dot = name.indexOf('.'); // after a block's label
    int variable = variables.find(dot < 0 ? null : name.substring(0, dot), name.substring(dot + 1));
    return variable >= 0 && variables.typeOf(variable) instanceof RowType ? variable : -1;
  }

  private BoundExpression field(String name, int variable, String field) {
    BoundExpression row = references.apply(variable);
    if (row.type() == Types.RECORD) {
      throw SqlError.WRONG_STATE.because("record " + quote(name) + " has not been assigned yet");
    }
    int position = ((RowType) row.type()).positionOf(field);
    if (position < 0) {
      throw SqlError.UNKNOWN_COLUMN.because(
          "record " + quote(name) + " has no field " + quote(field));
    }
    return StructureBinder.field(row, position);
  }
}
