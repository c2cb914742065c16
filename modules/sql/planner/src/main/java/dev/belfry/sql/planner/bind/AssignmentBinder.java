package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.collect.Lists;
import dev.belfry.api.Column;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.ColumnTarget;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Overriding;
import dev.belfry.sql.syntax.Selector;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.ValueSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the values that a statement gives to the columns of one table. */
record AssignmentBinder(Binder binder, WriteTarget into, List<Variable> generated) {
  /** Each assignment to a part of a column nests those before it. */
  private static final int MAX_PARTS = 200;

  AssignmentBinder(Binder binder, WriteTarget into) {
    this(binder, into, generatedOf(into.table(), binder.catalog));
  }

  static List<Variable> generatedOf(TableSource table, StatementCatalog catalog) {
    List<Variable> generated = new ArrayList<>(0);
    for (TableRule rule :
        table.view() == null ? catalog.rulesOf(table.table()) : List.<TableRule>of()) {
      if (rule.definition() instanceof RuleDefinition.Computation one
          && (one.source() == ValueSource.STORED || one.source() == ValueSource.VIRTUAL)) {
        generated.add(table.variableOf(table.table().numbered(one.column()).orElseThrow()));
      }
    }
    return generated;
  }

  /** The columns named; if none is, all that are not generated. */
  List<Variable> columns(List<String> names, SqlError ifRepeated) {
    if (names.isEmpty()) {
      return into.table().columns().stream()
          .filter(column -> !generated.contains(column))
          .toList();
    }
    List<Variable> columns = Expressions.map(names, into::column);
    if (Set.copyOf(names).size() < names.size()) {
      throw ifRepeated.because("a column of " + quote(into.name()) + " is given twice");
    }
    columns.forEach(column -> refuseGenerated(column, SqlError.BAD_COLUMN_REFERENCE));
    return columns;
  }

  /** The types that an INSERT's values are for. */
  List<SqlType> typesOf(List<ColumnTarget> written) {
    return Expressions.map(
        orAll(written), target -> SelectorBinder.typeAt(columnOf(target).type(), target.path()));
  }

  /** What a row of values makes of a new row's columns. */
  List<Output> inserted(
      List<ColumnTarget> named, Overriding overriding, List<BoundExpression> values, Scope scope) {
    List<ColumnTarget> targets = orAll(named);
    if (values.size() > targets.size() || values.size() < named.size()) {
      throw SqlError.SYNTAX.because(
          "INSERT has %d values for %d columns".formatted(values.size(), targets.size()));
    }
    return withIdentities(
        assigned(targets.subList(0, values.size()), values, true, scope), overriding);
  }

  /** A row of VALUES or of a SET list, which may have DEFAULT and stars. */
  List<BoundExpression> row(List<Expression> written, Scope scope) {
    List<BoundExpression> values = new ArrayList<>(written.size());
    for (Expression one : written) {
      if (one instanceof Expression.Default) {
        values.add(new ColumnDefault(UNKNOWN));
      } else if (ExpressionBinder.isStar(one)) {
        values.addAll(binder.expressions.bindList(List.of(one), scope));
      } else {
        values.add(binder.expressions.bind(one, scope));
      }
    }
    return values;
  }

  Assignments assignments(List<Statement.Assignment> list, Scope scope) {
    List<ColumnTarget> targets = new ArrayList<>();
    List<BoundExpression> values = new ArrayList<>();
    List<Assignments.RowQuery> queries = new ArrayList<>(0);
    for (Statement.Assignment one : list) {
      List<Variable> columns =
          Positions.at(one.position(), () -> Expressions.map(one.columns(), this::columnOf));
      List<? extends BoundExpression> given;
      if (!one.isRow()) {
        given = one.value() instanceof Expression.Star
            ? List.of(binder.expressions.bind(one.value(), scope))
            : row(List.of(one.value()), scope);
      } else if (one.value() instanceof Expression.Subquery subquery) {
        queries.add(new SubqueryBinder(binder).row(subquery.query(), columns.size(), scope));
        given = queries.get(queries.size() - 1).results();
      } else if (ExpressionBinder.isRow(one.value())) {
        given = row(one.value().parts(), scope);
      } else {
        throw SqlError.NOT_SUPPORTED.at(
            one.position(), "a list of columns takes only ROW(...) or a subquery");
      }
      if (given.size() != columns.size()) {
        throw SqlError.SYNTAX.because(
            "there are %d values for %d columns".formatted(given.size(), columns.size()));
      }
      targets.addAll(one.columns());
      values.addAll(given);
    }
    return new Assignments(
        withIdentities(assigned(targets, values, false, scope), Overriding.NOTHING), queries);
  }

  private List<Output> withIdentities(List<Output> values, Overriding overriding) {
    return Expressions.map(values, value -> {
      Column<?> column = into.table().columnOf(value.variable());
      if (column.isIdentity() && overriding == Overriding.USER_VALUE) {
        return new Output(value.variable(), new ColumnDefault(value.variable().type()));
      } else if (column.isAlwaysIdentity()
          && overriding == Overriding.NOTHING
          && !(value.expression() instanceof ColumnDefault)) {
        throw SqlError.GENERATED_ALWAYS.because("column " + quote(column.name())
            + " is GENERATED ALWAYS AS IDENTITY, so it takes only DEFAULT");
      }
      return value;
    });
  }

  /** One value for each column, which may have been put together from those for its parts. */
  private List<Output> assigned(
      List<ColumnTarget> targets, List<BoundExpression> values, boolean isNew, Scope scope) {
    Map<Variable, BoundExpression> byColumn = new LinkedHashMap<>();
    Set<Variable> partial = new HashSet<>(0);
    int parts = 0;
    for (int i = 0; i < targets.size(); i++) {
      List<Selector> path = targets.get(i).path();
      Variable column = columnOf(targets.get(i));
      BoundExpression value = values.get(i);
      BoundExpression before = byColumn.get(column);
      if (before != null && (path.isEmpty() || !partial.contains(column))) {
        throw (isNew ? SqlError.DUPLICATE_COLUMN : SqlError.SYNTAX)
            .because("column " + quote(column.name()) + " is given twice");
      }
      if (!path.isEmpty()) {
        if ((parts += path.size()) > MAX_PARTS) {
          throw SqlError.TOO_COMPLEX.because(
              "a row's assignments have at most " + MAX_PARTS + " subscripts and fields");
        }
        partial.add(column);
        value = replaced(
            before != null ? before : isNew ? Constant.of(column.type(), null) : column,
            targets.get(i),
            value,
            scope);
      }
      if (!(value instanceof ColumnDefault)) {
        refuseGenerated(column, SqlError.GENERATED_ALWAYS);
      }
      byColumn.put(column, stored(value, column));
    }
    return byColumn.entrySet().stream()
        .map(one -> new Output(one.getKey(), one.getValue()))
        .toList();
  }

  private BoundExpression replaced(
      BoundExpression whole, ColumnTarget target, BoundExpression part, Scope scope) {
    if (part instanceof ColumnDefault) {
      throw SqlError.NOT_SUPPORTED.because("DEFAULT for a part of a column is not supported");
    }
    BoundExpression changed = binder.expressions.selectors.replace(
        whole, target.path(), part, "column " + quote(target.column()), scope);
    ComparisonBinder.checkRepeatable(List.of(changed), MAX_PARTS);
    return changed;
  }

  private BoundExpression stored(BoundExpression value, Variable column) {
    if (value instanceof ColumnDefault) {
      return new ColumnDefault(column.type());
    }
    return value.type() == column.type() ? value : binder.coercer.assign(value, column);
  }

  private void refuseGenerated(Variable column, SqlError kind) {
    if (generated.contains(column)) {
      throw kind.because(
          "column " + quote(column.name()) + " is generated, and takes no value but DEFAULT");
    }
  }

  private Variable columnOf(ColumnTarget target) {
    return into.column(target.column());
  }

  private List<ColumnTarget> orAll(List<ColumnTarget> named) {
    return named.isEmpty() ? Lists.transform(into.range().names(), ColumnTarget::whole) : named;
  }
}
