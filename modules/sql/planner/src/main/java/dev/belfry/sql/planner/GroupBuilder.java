package dev.belfry.sql.planner;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;

import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.GroupingBits;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Spells out GROUP BY and HAVING. Grouping sets are one aggregation: each row is joined with each
 * set, whose number becomes a further key, and loses the keys that the set lacks.
 */
record GroupBuilder(PlanBuilder plans, Steps steps) {
  /** {@code perGroup} has what the later steps evaluate. */
  void group(Select.Grouping grouping, List<BoundExpression> perGroup) {
    List<BoundExpression> later =
        Expressions.concat(perGroup, Expressions.conjunctsOf(grouping.having()));
    List<BoundExpression> keys = grouping.keys();
    List<List<BoundExpression>> sets = grouping.sets();
    List<BoundExpression> calls = steps.open(later, part -> part instanceof AggregateCall);
    List<BoundExpression> bits = steps.open(later, part -> part instanceof GroupingBits);
    List<BoundExpression> arguments = Expressions.map(calls, plans::resolve);

    // A row that has spilled is read again, and must then have the same keys.
    steps.compute(keys.stream()
        .filter(key -> Expressions.givesRows(key) || Expressions.isVolatile(plans.resolve(key)))
        .toList());
    List<BoundExpression> values = Expressions.map(keys, steps::current);
    List<Output> grouped = new ArrayList<>();
    List<Integer> emptySets = new ArrayList<>();
    List<BoundExpression> bitValues = Expressions.map(bits, one -> Constant.of(INT4, 0));
    if (sets.size() > 1) {
      Values table = tableOf(sets, keys, bits);
      Iterator<Variable> columns = table.outputs().iterator();
      grouped.add(plans.variables.output("set", columns.next()));
      values.replaceAll(value -> new Construct(
          Form.CASE,
          value.type(),
          List.of(columns.next(), value, Constant.of(value.type(), null))));
      bitValues.replaceAll(zero -> bitsBySet(grouped.get(0).variable(), table, columns.next()));
      IntStream.range(0, sets.size()).filter(i -> sets.get(i).isEmpty()).forEach(emptySets::add);
      steps.plan = Join.of(JoinKind.INNER, steps.plan, table, null, List.of());
    }

    steps.forget();
    for (int i = 0; i < keys.size(); i++) {
      grouped.add(steps.remember(nameOf(keys.get(i)), keys.get(i), values.get(i)));
    }
    steps.plan = Compute.over(
        new Aggregation(steps.plan, grouped, remember("aggregate", calls, arguments), emptySets),
        remember("grouping", bits, bitValues));
    if (grouping.having() != null) {
      steps.plan = new Filter(steps.plan, steps.current(grouping.having()));
    }
  }

  /** A row for each set: its number, whether it has each key, and its value of each GROUPING. */
  private Values tableOf(
      List<List<BoundExpression>> sets, List<BoundExpression> keys, List<BoundExpression> bits) {
    List<List<BoundExpression>> rows = new ArrayList<>();
    for (List<BoundExpression> set : sets) {
      List<BoundExpression> row = new ArrayList<>(List.of(Constant.of(INT4, rows.size())));
      keys.forEach(key -> row.add(Constant.of(BOOL, set.contains(key))));
      for (BoundExpression call : bits) {
        int value = 0;
        for (BoundExpression key : call.operands()) {
          value = 2 * value + (set.contains(key) ? 0 : 1);
        }
        row.add(Constant.of(INT4, value));
      }
      rows.add(row);
    }
    return new Values(
        Expressions.map(rows.get(0), value -> plans.variables.column("", "set", value.type())),
        rows);
  }

  /** It follows from the set's number, which is all that the group of an empty set has. */
  private BoundExpression bitsBySet(Variable number, Values table, Variable column) {
    int position = table.outputs().indexOf(column);
    List<BoundExpression> branches = new ArrayList<>();
    for (List<BoundExpression> row : table.rows()) {
      branches.add(Comparisons.of(plans.catalog, Relation.EQUAL, number, row.get(0)));
      branches.add(row.get(position));
    }
    branches.add(Constant.of(INT4, null));
    return new Construct(Form.CASE, INT4, branches);
  }

  private List<Output> remember(
      String name, List<BoundExpression> expressions, List<BoundExpression> values) {
    Iterator<BoundExpression> rest = values.iterator();
    return Expressions.map(expressions, one -> steps.remember(name, one, rest.next()));
  }

  private static String nameOf(BoundExpression key) {
    return key instanceof Variable column ? column.name() : "key";
  }
}
