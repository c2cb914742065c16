package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.INT8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.FunctionSource;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.Select;
import dev.belfry.sql.planner.bound.BoundStatement.Source;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binds a query, clause by clause in the order that decides which use types a parameter. */
record SelectBinder(Binder binder) {
  /** {@code expected} has the types of the columns that the rows are for, if they are inserted. */
  Select bind(Statement.Select written, List<SqlType> expected) {
    Statement.Select select = withTableFunctionInFrom(written);
    Statement.QueryTail tail = select.tail();
    Source from = source(select.from(), tail.lock() != null);
    Scope rows = from == null ? Scope.EMPTY : Scope.of(from);
    Scope groups = rows.allowingAggregates(true);
    BoundExpression where = binder.condition(select.where(), rows, "WHERE");
    List<Output> outputs = new OutputBinder(binder).bind(select.targets(), groups, expected);
    BoundExpression having = binder.condition(select.having(), groups, "HAVING");
    List<OrderKey> orderBy = tail.orderBy().stream()
        .map(order -> new OrderKey(
            key(order.expression(), outputs, groups), order.descending(), order.nullsFirst()))
        .toList();
    List<BoundExpression> groupBy = groupBy(select.groupBy(), outputs, rows);

    List<BoundExpression> perGroup = new ArrayList<>(Output.expressionsOf(outputs));
    orderBy.forEach(key -> perGroup.add(key.expression()));
    if (having != null) {
      perGroup.add(having);
    }
    boolean grouped = having != null
        || !groupBy.isEmpty()
        || perGroup.stream().anyMatch(GroupingCheck::hasAggregate);
    if (grouped) {
      perGroup.forEach(new GroupingCheck(from, groupBy)::check);
    }
    if (select.distinct()) {
      checkDistinct(outputs, orderBy);
    }
    if (tail.lock() != null && (select.distinct() || grouped)) {
      throw SqlError.NOT_SUPPORTED.because(
          "FOR UPDATE is not supported with DISTINCT or aggregates");
    }
    return new Select(
        select.distinct(),
        outputs,
        from,
        where,
        grouped,
        groupBy,
        having,
        orderBy,
        rowCount(tail.limit(), "LIMIT"),
        rowCount(tail.offset(), "OFFSET"),
        from instanceof TableSource ? tail.lock() : null);
  }

  /** {@code SELECT f(...)} means {@code SELECT * FROM f(...)} if the function gives rows. */
  private Statement.Select withTableFunctionInFrom(Statement.Select select) {
    if (select.from() != null
        || select.targets().size() != 1
        || !(select.targets().get(0).expression() instanceof Expression.Call call)
        || !binder.catalog.isTableFunction(call.function())) {
      return select;
    }
    if (select.where() != null || select.having() != null || !select.groupBy().isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(
          call.function() + " with WHERE or GROUP BY is supported only in FROM");
    }
    String name = requireNonNullElse(select.targets().get(0).alias(), call.function());
    return new Statement.Select(
        select.distinct(),
        List.of(new Statement.Target(new Expression.Name(null, name), null)),
        new Statement.FunctionRows(call, name, List.of()),
        null,
        List.of(),
        null,
        select.tail());
  }

  private @Nullable Source source(Statement.@Nullable Source from, boolean locks) {
    if (from instanceof Statement.FunctionRows function) {
      return function(function);
    }
    return from instanceof Statement.TableName table ? binder.table(table, locks) : null;
  }

  /** A function that gives single values names its one column after itself, or after its alias. */
  private FunctionSource function(Statement.FunctionRows from) {
    Call call = binder.expressions.anyCall(from.call(), Scope.EMPTY);
    List<Routine.ResultField> fields = call.routine().body() instanceof Routine.Tabular tabular
        ? tabular.columns()
        : List.of(new Routine.ResultField(from.alias(), call.type(), null));
    if (from.columns().size() > fields.size()) {
      throw SqlError.BAD_COLUMN_REFERENCE.because("%s has %d columns, not %d"
          .formatted(from.call().function(), fields.size(), from.columns().size()));
    }
    List<Variable> columns = new ArrayList<>();
    for (Routine.ResultField field : fields) {
      String own = field.accessor() == null ? from.alias() : field.name();
      String name =
          columns.size() < from.columns().size() ? from.columns().get(columns.size()) : own;
      columns.add(binder.variables.column(
          from.alias(), name, Signature.actual(field.type(), call.element())));
    }
    return new FunctionSource(from.alias(), call, columns);
  }

  /** Unlike in ORDER BY, here a column of the table wins over a result of the same name. */
  private List<BoundExpression> groupBy(
      List<Expression> written, List<Output> outputs, Scope rows) {
    List<BoundExpression> keys = new ArrayList<>();
    for (Expression one : written) {
      boolean isColumn = one instanceof Expression.Name name && rows.hasColumn(name.column());
      BoundExpression key = key(one, isColumn ? List.of() : outputs, rows);
      if (GroupingCheck.hasAggregate(key)) {
        throw SqlError.GROUPING.because("GROUP BY cannot have an aggregate");
      }
      if (!keys.contains(key)) {
        keys.add(key);
      }
    }
    return keys;
  }

  /**
   * A key to sort or group by: a position in the select list, a result's name, or an expression.
   */
  private BoundExpression key(Expression written, List<Output> outputs, Scope scope) {
    BoundExpression key = selected(written, outputs)
        .orElseGet(() -> binder.coercer.typed(binder.expressions.bind(written, scope)));
    key.type().requireOrder();
    return key;
  }

  private static Optional<BoundExpression> selected(Expression key, List<Output> outputs) {
    if (key instanceof Expression.Digits
        || key instanceof Expression.Text
        || key instanceof Expression.Truth) {
      Integer position =
          key instanceof Expression.Digits digits ? Ints.tryParse(digits.text()) : null;
      if (position == null) {
        throw SqlError.SYNTAX.because("a constant in ORDER BY or GROUP BY must be a position");
      }
      if (position < 1 || position > outputs.size()) {
        throw SqlError.BAD_COLUMN_REFERENCE.because("the select list has no position " + position);
      }
      return Optional.of(outputs.get(position - 1).expression());
    }
    if (!(key instanceof Expression.Name name) || name.table() != null) {
      return Optional.empty();
    }
    List<BoundExpression> named = outputs.stream()
        .filter(output -> output.variable().name().equals(name.column()))
        .map(Output::expression)
        .distinct()
        .toList();
    if (named.size() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.because(
          "more than one result is named " + quote(name.column()));
    }
    return named.stream().findAny();
  }

  private static void checkDistinct(List<Output> outputs, List<OrderKey> orderBy) {
    List<BoundExpression> selected = Output.expressionsOf(outputs);
    selected.forEach(value -> value.type().requireOrder());
    if (!orderBy.stream().allMatch(key -> selected.contains(key.expression()))) {
      throw SqlError.BAD_COLUMN_REFERENCE.because(
          "with DISTINCT, ORDER BY takes only what is selected");
    }
  }

  private @Nullable BoundExpression rowCount(@Nullable Expression count, String clause) {
    return count == null
        ? null
        : binder.coercer.assign(binder.expressions.bind(count, Scope.EMPTY), INT8, clause);
  }
}
