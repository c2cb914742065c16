package dev.belfry.sql.planner;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.Select;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plan.Aggregation;
import dev.belfry.sql.planner.plan.Plan.Compute;
import dev.belfry.sql.planner.plan.Plan.Distinct;
import dev.belfry.sql.planner.plan.Plan.Filter;
import dev.belfry.sql.planner.plan.Plan.Limit;
import dev.belfry.sql.planner.plan.Plan.LockRows;
import dev.belfry.sql.planner.plan.Plan.Results;
import dev.belfry.sql.planner.plan.Plan.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells out one query. Each step may compute some of its expressions, which the later steps then
 * read as variables. What is left is computed last, only for the rows that the client gets.
 */
final class QueryBuilder {
  private final VariableFactory variables;
  private final Select select;
  private final List<BoundExpression> results;
  private final List<OrderKey> order;
  private Plan plan;

  QueryBuilder(VariableFactory variables, Select select) {
    this.variables = variables;
    this.select = select;
    this.results = new ArrayList<>(Output.expressionsOf(select.outputs()));
    this.order = new ArrayList<>(select.orderBy());
    this.plan = PlanBuilder.rowsOf(select.from(), select.where());
  }

  Results build() {
    if (select.isGrouped()) {
      group();
    }
    if (select.distinct()) {
      sortDistinct();
    } else {
      // A lock may bring a newer row, of which the results must then be computed afresh.
      compute(order.stream().map(OrderKey::expression).toList(), select.lock() == null);
      sort();
    }
    if (select.lock() != null && select.from() instanceof TableSource table) {
      plan = new LockRows(plan, table, select.lock(), select.where());
    }
    if (select.limit() != null || select.offset() != null) {
      plan = new Limit(plan, select.limit(), select.offset());
    }
    return new Results(
        plan,
        IntStream.range(0, results.size())
            .mapToObj(i -> new Output(select.outputs().get(i).variable(), results.get(i)))
            .toList());
  }

  private void group() {
    List<Output> keys =
        select.groupBy().stream().map(key -> variables.output("key", key)).toList();
    List<Output> aggregates = new ArrayList<>();
    UnaryOperator<BoundExpression> perGroup =
        expression -> Expressions.replace(expression, part -> {
          if (part instanceof AggregateCall && find(aggregates, part) == null) {
            aggregates.add(variables.output("aggregate", part));
          }
          return find(part instanceof AggregateCall ? aggregates : keys, part);
        });
    results.replaceAll(perGroup);
    order.replaceAll(key -> key.on(perGroup.apply(key.expression())));
    BoundExpression having = select.having() == null ? null : perGroup.apply(select.having());
    plan = new Aggregation(plan, keys, aggregates);
    plan = having == null ? plan : new Filter(plan, having);
  }

  /**
   * An index may give plain columns in order. Otherwise it is cheaper to sort the rows that are
   * left.
   */
  private void sortDistinct() {
    boolean plain = results.stream().allMatch(result -> result instanceof Variable);
    compute(List.copyOf(results), true);
    if (plain) {
      sort();
    }
    plan = new Distinct(plan, List.copyOf(Expressions.variablesOf(results)));
    if (!plain) {
      sort();
    }
  }

  private void sort() {
    plan = order.isEmpty() ? plan : new Sort(plan, List.copyOf(order));
  }

  /** Makes variables of these, for the order and perhaps for the results that are the same. */
  private void compute(List<BoundExpression> expressions, boolean forResults) {
    List<Output> values = new ArrayList<>();
    for (BoundExpression expression : expressions) {
      if (!(expression instanceof Variable) && find(values, expression) == null) {
        values.add(variables.output("computed", expression));
      }
    }
    if (!values.isEmpty()) {
      plan = new Compute(plan, values);
      order.replaceAll(
          key -> key.on(requireNonNullElse(find(values, key.expression()), key.expression())));
      results.replaceAll(
          result -> forResults ? requireNonNullElse(find(values, result), result) : result);
    }
  }

  private static @Nullable BoundExpression find(List<Output> outputs, BoundExpression expression) {
    for (Output output : outputs) {
      if (output.expression().equals(expression)) {
        return output.variable();
      }
    }
    return null;
  }
}
