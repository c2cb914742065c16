package dev.belfry.sql.planner;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.SetCall;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A plan that grows step by step, with the expressions that its steps have made variables of. */
final class Steps {
  private final PlanBuilder plans;
  private final List<Output> computed = new ArrayList<>(0);
  Plan plan;

  Steps(PlanBuilder plans, Plan plan) {
    this.plans = plans;
    this.plan = plan;
  }

  /** An expression as the next step has it. A constant is looked up only as a whole. */
  BoundExpression current(BoundExpression expression) {
    return plans.resolve(
        computed.isEmpty()
            ? expression
            : Expressions.replace(
                expression,
                part -> part instanceof Constant && !part.equals(expression) ? null : find(part)));
  }

  /** From now on, a variable stands for an expression. */
  Output remember(String name, BoundExpression expression, BoundExpression value) {
    Output output = plans.variables.output(name, value);
    computed.add(0, new Output(output.variable(), expression));
    return output;
  }

  /** Gives each of these a variable. */
  List<Variable> compute(List<BoundExpression> expressions) {
    expandSets(expressions);
    List<BoundExpression> values = Expressions.map(expressions, this::current);
    List<Output> added = new ArrayList<>(0);
    List<Variable> variables = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      BoundExpression value = values.get(i);
      if (!(value instanceof Variable)) {
        int first = expressions.indexOf(expressions.get(i));
        if (first == i) {
          added.add(remember("computed", expressions.get(i), value));
        }
        value = first == i ? Expressions.last(added).variable() : variables.get(first);
      }
      variables.add((Variable) value);
    }
    plan = Compute.over(plan, added);
    return variables;
  }

  List<OrderKey> computeKeys(List<OrderKey> keys) {
    return OrderKey.mapAll(
        keys, Expressions.inTurn(List.copyOf(compute(OrderKey.expressionsOf(keys)))));
  }

  /** Gives a variable to each call that gives rows. Those in the arguments of others come first. */
  void expandSets(List<BoundExpression> expressions) {
    for (List<BoundExpression> calls = innermostSets(expressions);
        !calls.isEmpty();
        calls = innermostSets(expressions)) {
      List<BoundExpression> values = Expressions.map(calls, this::current);
      List<SetCall> level = new ArrayList<>();
      for (BoundExpression value : values) {
        level.add(new SetCall(
            value, List.of(remember("item", calls.get(level.size()), value).variable())));
      }
      plan = new ExpandSets(plan, new FunctionSource("", level, null));
    }
  }

  /** The outermost parts of some expressions that pass a test and have no variable yet. */
  List<BoundExpression> open(List<BoundExpression> expressions, Predicate<BoundExpression> test) {
    List<BoundExpression> found = new ArrayList<>(0);
    expressions.forEach(expression -> collect(expression, test, found));
    return found;
  }

  private List<BoundExpression> innermostSets(List<BoundExpression> expressions) {
    return open(
        expressions,
        part -> Expressions.isSetCall(part)
            && open(part.operands(), Expressions::isSetCall).isEmpty());
  }

  private void collect(
      BoundExpression part, Predicate<BoundExpression> test, List<BoundExpression> found) {
    if (find(part) != null || found.contains(part)) {
      return;
    }
    if (test.test(part)) {
      found.add(part);
    } else {
      part.operands().forEach(operand -> collect(operand, test, found));
    }
  }

  private @Nullable Variable find(BoundExpression expression) {
    for (Output output : computed) {
      if (output.expression().equals(expression)) {
        return output.variable();
      }
    }
    return null;
  }

  /** Only what an aggregation gives is there after it. */
  void forget() {
    computed.clear();
  }
}
