package dev.belfry.sql.planner.bound;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;

/** Makes one statement's variables, each with an id of its own. */
public final class VariableFactory {
  private int nextId;

  public Variable column(String source, String name, SqlType type) {
    return new Variable(nextId++, source, name, type, SqlType.NO_MODIFIER);
  }

  /** A new variable for an expression's value. */
  public Output output(String name, BoundExpression value) {
    return new Output(new Variable(nextId++, "", name, value.type(), value.modifier()), value);
  }

  public TableSource table(String alias, List<Index> indexes) {
    Variable row = column(alias, alias, RowHandleType.ROW_HANDLE);
    List<Variable> columns = new ArrayList<>();
    for (Column<?> column : indexes.get(0).table().columns()) {
      StoredType type = Types.of(column);
      columns.add(new Variable(nextId++, alias, column.name(), type, type.modifierOf(column)));
    }
    return new TableSource(alias, indexes, row, columns);
  }
}
