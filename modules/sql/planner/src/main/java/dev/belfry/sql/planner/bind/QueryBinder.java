package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.planner.bound.Source.ValuesSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.SetOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Binds a query: its WITH, and the set operation, VALUES or SELECT that gives its rows. */
record QueryBinder(Binder binder) {
  /** A whole statement. */
  Select statement(Query query) {
    return typed(bind(query, Scope.EMPTY, true, null, unused -> {}), List.of());
  }

  Select subquery(Query query, Scope scope) {
    return locked(query, scope, null);
  }

  /** A subquery in FROM, to which a lock of the outer query may apply. */
  Select locked(Query query, Scope scope, Query.@Nullable Locking lock) {
    return typed(bind(query, scope, false, lock, anchor -> {}), List.of());
  }

  /** One whose bare literals and parameters take the types of the columns that they are for. */
  Select inserted(Query query, Scope scope, List<SqlType> expected) {
    return typed(bind(query, scope, false, null, unused -> {}), expected);
  }

  /** {@code anchor} gets the columns of a UNION before its last operand is bound. */
  Select recursive(Query query, Scope scope, Consumer<List<Variable>> anchor) {
    return typed(bind(query, scope, false, null, anchor), List.of());
  }

  private Select bind(
      Query query,
      Scope outer,
      boolean isTop,
      Query.@Nullable Locking inherited,
      Consumer<List<Variable>> anchor) {
    List<CteName> ctes = CteName.define(query.with(), outer, isTop, binder);
    Scope level = ctes.isEmpty() ? outer : outer.withCtes(ctes);
    Query.Tail tail = query.tail();
    LockBinder locks = new LockBinder(
        inherited == null ? tail.locks() : Expressions.concat(tail.locks(), List.of(inherited)));
    SelectBinder clauses = new SelectBinder(binder, level, locks);
    Select select;
    if (query.body() instanceof Query.Select written) {
      select = clauses.bind(written, tail);
    } else if (query.body() instanceof Query.Values values) {
      locks.refuseIf(inherited == null, "with VALUES");
      select = clauses.allOf(values(values, level), tail);
    } else {
      locks.refuseIf(true, "with UNION, INTERSECT or EXCEPT");
      select = clauses.allOf(set((Query.SetOperation) query.body(), level, anchor), tail);
    }
    return ctes.isEmpty() ? select : select.withCtes(CteName.finish(ctes));
  }

  private ValuesSource values(Query.Values written, Scope scope) {
    List<List<BoundExpression>> rows =
        Expressions.map(written.rows(), row -> binder.expressions.bindList(row, scope));
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw SqlError.SYNTAX.because("the rows of VALUES have different lengths");
    }
    OutputBinder.checkWidth(width);
    List<Variable> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int position = i;
      List<BoundExpression> values = Lists.transform(rows, row -> row.get(position));
      SqlType type = binder.coercer.commonType(values, "VALUES");
      rows.forEach(row -> row.set(position, binder.coercer.implicit(row.get(position), type)));
      columns.add(binder.variables.mixing("column" + (i + 1), values));
    }
    return new ValuesSource(rows, columns);
  }

  /** Types are settled pair by pair, from the left. */
  private SetSource set(Query.SetOperation written, Scope scope, Consumer<List<Variable>> anchor) {
    binder.countSource();
    String name = written.operator().name();
    List<Select> operands = new ArrayList<>();
    List<BoundExpression> samples = new ArrayList<>();
    for (Query query : written.operands()) {
      if (written.operator() == SetOperator.UNION
          && operands.size() == written.operands().size() - 1) {
        anchor.accept(columnsOf(operands, samples));
      }
      Select operand = bind(query, scope, false, null, unused -> {});
      if (!operand.locks().isEmpty()) {
        throw SqlError.NOT_SUPPORTED.because("FOR UPDATE is not supported inside " + name);
      }
      List<BoundExpression> values = Output.expressionsOf(operand.outputs());
      if (operands.isEmpty()) {
        samples.addAll(values);
      } else if (values.size() != samples.size()) {
        throw SqlError.SYNTAX.because(
            "the queries of " + name + " have different numbers of columns");
      } else {
        for (int i = 0; i < values.size(); i++) {
          SqlType type = binder.coercer.commonType(List.of(samples.get(i), values.get(i)), name);
          samples.set(i, Constant.of(type, null));
        }
      }
      operands.add(operand);
    }
    List<SqlType> types = Expressions.typesOf(samples);
    if (written.operator() != SetOperator.UNION || !written.all()) {
      types.forEach(SqlType::requireOrder);
    }
    operands.replaceAll(
        operand -> converted(operand, (value, i) -> binder.coercer.implicit(value, types.get(i))));
    return new SetSource(written.operator(), written.all(), operands, columnsOf(operands, samples));
  }

  private List<Variable> columnsOf(List<Select> operands, List<BoundExpression> samples) {
    List<Variable> columns = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      int position = i;
      SqlType type = samples.get(i).type() == UNKNOWN ? TEXT : samples.get(i).type();
      columns.add(binder.variables.mixing(
          operands.get(0).columns().get(i).name(), Lists.transform(operands, operand -> {
            Variable column = operand.columns().get(position);
            return column.type() == type ? column : Constant.of(type, null);
          })));
    }
    return columns;
  }

  private Select typed(Select query, List<SqlType> expected) {
    return converted(
        query,
        (value, i) -> binder.coercer.typedAs(value, i < expected.size() ? expected.get(i) : TEXT));
  }

  private Select converted(
      Select query, BiFunction<BoundExpression, Integer, BoundExpression> cast) {
    List<Output> outputs = new ArrayList<>(query.outputs());
    for (int i = 0; i < outputs.size(); i++) {
      Output old = outputs.get(i);
      BoundExpression value = cast.apply(old.expression(), i);
      if (value.type() != old.variable().type()) {
        outputs.set(i, binder.variables.output(old.variable().name(), value));
      }
    }
    return query.withOutputs(outputs);
  }
}
