package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;

import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.TypeName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the columns that every table of PostgreSQL has without declaring them. */
record SystemColumns(Binder binder) {
  private static final Set<String> NAMES =
      Set.of("ctid", "tableoid", "xmin", "xmax", "cmin", "cmax");

  /** Null unless the name means such a column. */
  @Nullable
  BoundExpression bind(Expression.Name name, Scope scope) {
    if (!NAMES.contains(name.column()) || scope.knows(name)) {
      return null;
    }
    List<TableSource> tables = scope.ranges().stream()
        .filter(range -> name.table() == null ? range.showsColumns() : range.isNamed(name.table()))
        .flatMap(range -> tableOf(range).stream())
        .toList();
    if (tables.size() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.at(
          name.position(), "column " + quote(name.column()) + " is ambiguous");
    } else if (tables.size() == 1) {
      return column(name, tables.get(0));
    }
    Boundary edge = scope.boundary();
    BoundExpression outer = edge == null ? null : bind(name, edge.outside);
    return edge == null || outer == null ? null : edge.capture(outer);
  }

  private BoundExpression column(Expression.Name name, TableSource table) {
    TableSource replaced = binder.replacedByInsert;
    if (name.column().equals("ctid")) {
      SqlType tid = binder.coercer.resolve(new TypeName("tid", List.of(), false, name.position()));
      return new Cast(
          table.row(),
          tid,
          SqlType.NO_MODIFIER,
          new Conversion.ByText(table.row().type(), tid));
    } else if (name.column().equals("tableoid") && !binder.isVersion(table)) {
      return binder.variables.demandTableOid(table);
    } else if (name.column().equals("xmax")
        && replaced != null) { // by which programs tell an insert from an update
      Construct existed = new Construct(Form.IS_NOT_NULL, BOOL, List.of(replaced.row()));
      return new Construct(
          Form.CASE, INT4, List.of(existed, Constant.of(INT4, 1), Constant.of(INT4, 0)));
    }
    throw SqlError.NOT_SUPPORTED.at(
        name.position(), "system column " + name.column() + " is not supported here");
  }

  /** The table whose columns are just those of a range. */
  private Optional<TableSource> tableOf(Range range) {
    List<BoundExpression> values = Expressions.map(range.fields(), Range.Field::value);
    return values.stream()
        .findFirst()
        .flatMap(first ->
            first instanceof Variable column ? binder.variables.tableOf(column) : Optional.empty())
        .filter(table -> values.equals(table.columns()));
  }
}
