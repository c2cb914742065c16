package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.stream.Collectors.toSet;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.Delete;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.Select;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.BoundStatement.Update;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds the statements that write a table. */
record WriteBinder(Binder binder) {
  Insert insert(Statement.Insert insert) {
    TableSource table = binder.table(insert.table(), true);
    List<Variable> columns = columns(table, insert.columns(), SqlError.DUPLICATE_COLUMN);
    Statement.Select select = insert.query();
    Select query =
        select == null ? null : new SelectBinder(binder).bind(select, Expressions.typesOf(columns));
    int width = query == null ? insert.values().get(0).size() : query.outputs().size();
    if (width > columns.size() || width < insert.columns().size()) {
      throw SqlError.SYNTAX.because(
          "INSERT has %d values for %d columns".formatted(width, columns.size()));
    }
    List<List<BoundExpression>> rows = new ArrayList<>();
    if (query != null) {
      rows.add(IntStream.range(0, width)
          .mapToObj(i -> stored(query.outputs().get(i).variable(), columns.get(i)))
          .toList());
    }
    for (List<Expression> values : insert.values()) {
      if (values.size() != width) {
        throw SqlError.SYNTAX.because("the rows of VALUES have different lengths");
      }
      rows.add(IntStream.range(0, width)
          .mapToObj(i -> value(values.get(i), columns.get(i), Scope.EMPTY))
          .toList());
    }
    Statement.OnConflict conflict = insert.onConflict();
    return new Insert(
        table,
        columns.subList(0, width),
        rows,
        query,
        conflict == null ? null : onConflict(conflict, table),
        returning(insert.returning(), table));
  }

  Update update(Statement.Update update) {
    TableSource table = binder.table(update.table(), true);
    BoundExpression where = binder.condition(update.where(), Scope.of(table), "WHERE");
    return new Update(
        table,
        assignments(update.assignments(), table, Scope.of(table)),
        where,
        returning(update.returning(), table));
  }

  Delete delete(Statement.Delete delete) {
    TableSource table = binder.table(delete.table(), true);
    return new Delete(
        table,
        binder.condition(delete.where(), Scope.of(table), "WHERE"),
        returning(delete.returning(), table));
  }

  CopyFrom copy(Statement.CopyFrom copy) {
    // The load takes its own lock.
    TableSource table = binder.table(new Statement.TableName(copy.table(), copy.table()), false);
    return new CopyFrom(
        table, columns(table, copy.columns(), SqlError.DUPLICATE_COLUMN), copy.options());
  }

  private OnConflict onConflict(Statement.OnConflict clause, TableSource table) {
    TableSource excluded = binder.variables.table("excluded", table.indexes());
    Scope both = Scope.of(table, excluded);
    return new OnConflict(
        arbiters(clause, table),
        excluded,
        clause.assignments().isEmpty() ? List.of() : assignments(clause.assignments(), table, both),
        binder.condition(clause.where(), both, "WHERE"));
  }

  private static List<Index> arbiters(Statement.OnConflict clause, TableSource table) {
    String constraint = clause.constraint();
    if (constraint == null && clause.columns().isEmpty()) {
      return List.of();
    }
    Set<Column<?>> columns = new HashSet<>();
    clause.columns().forEach(name -> columns.add(table.table().column(name)));
    List<Index> found = table.indexes().stream()
        .filter(Index::isUnique)
        .filter(index -> constraint == null
            ? index.keys().stream().map(SortKey::column).collect(toSet()).equals(columns)
            : index.name().equals(constraint))
        .toList();
    if (found.isEmpty()) {
      throw (constraint == null ? SqlError.BAD_COLUMN_REFERENCE : SqlError.UNKNOWN_OBJECT)
          .because("no unique index of " + quote(table.table().name()) + " matches ON CONFLICT");
    }
    return found;
  }

  private List<Output> assignments(
      List<Statement.Assignment> list, TableSource table, Scope scope) {
    List<Variable> columns =
        columns(table, list.stream().map(Statement.Assignment::column).toList(), SqlError.SYNTAX);
    return IntStream.range(0, list.size())
        .mapToObj(
            i -> new Output(columns.get(i), value(list.get(i).value(), columns.get(i), scope)))
        .toList();
  }

  private List<Output> returning(List<Statement.Target> targets, TableSource table) {
    return new OutputBinder(binder).bind(targets, Scope.of(table), List.of());
  }

  private BoundExpression value(Expression value, Variable column, Scope scope) {
    return value instanceof Expression.Default
        ? new ColumnDefault(column.type())
        : stored(binder.expressions.bind(value, scope), column);
  }

  private BoundExpression stored(BoundExpression value, Variable column) {
    return value.type() == column.type()
        ? value
        : binder.coercer.assign(value, column.type(), "column " + quote(column.name()));
  }

  /** The columns named; all, if none is. */
  private static List<Variable> columns(
      TableSource table, List<String> names, SqlError ifRepeated) {
    if (names.isEmpty()) {
      return table.columns();
    }
    List<Variable> columns = names.stream()
        .map(name -> table.columns().get(table.table().position(name)))
        .toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw ifRepeated.because("a column of " + quote(table.table().name()) + " is given twice");
    }
    return columns;
  }
}
