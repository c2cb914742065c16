package dev.belfry.sql.planner.plan;

import static dev.belfry.sql.spi.Volatility.VOLATILE;

import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Finds out what a whole plan does, with its subqueries. */
public final class Plans {
  private Plans() {}

  /** The rows of a plan that pass some conditions. */
  public static Plan filtered(Plan input, List<BoundExpression> conditions) {
    BoundExpression all = Expressions.allOf(conditions);
    return all == null ? input : new Filter(input, all);
  }

  public static List<Variable> mapVariables(
      List<Variable> variables, UnaryOperator<BoundExpression> change) {
    return Expressions.map(variables, variable -> (Variable) change.apply(variable));
  }

  public static void forEachStep(Plan plan, Consumer<Plan> action) {
    action.accept(plan);
    plan.inputs().forEach(input -> forEachStep(input, action));
    subqueriesOf(plan).forEach(subquery -> forEachStep(subquery.plan(), action));
  }

  /** Those in the expressions of this one step. */
  public static List<SubPlan> subqueriesOf(Plan step) {
    List<SubPlan> found = new ArrayList<>(0);
    for (BoundExpression expression : step.expressions()) {
      Expressions.forEach(expression, part -> {
        if (part instanceof Subquery subquery && !found.contains((SubPlan) subquery.body())) {
          found.add((SubPlan) subquery.body());
        }
      });
    }
    return found;
  }

  /** Whether running it has effects, or may give other rows each time. */
  public static boolean isVolatile(Plan plan) {
    return plan.contains(step -> step instanceof LockRows
        || step instanceof Plan.Writing
        || step.expressions().stream().anyMatch(Expressions::isVolatile));
  }

  /** Whether its rows are the same throughout a run of the statement. */
  public static boolean isInvariant(Plan plan) {
    return !isVolatile(plan) && !readsVaryingCte(plan) && outerValuesOf(plan).isEmpty();
  }

  /** Those that it reads and does not set itself. */
  public static Set<OuterValue> outerValuesOf(Plan plan) {
    Set<OuterValue> found = new HashSet<>();
    plan.inputs().forEach(input -> found.addAll(outerValuesOf(input)));
    if (plan instanceof Join join) {
      join.lateral().forEach(set -> found.remove(set.value()));
    }
    for (BoundExpression expression : plan.expressions()) {
      Expressions.forEach(expression, part -> {
        if (part instanceof OuterValue value) {
          found.add(value);
        }
      });
    }
    return found;
  }

  /** Whether a scan's workers may evaluate these. */
  public static boolean suitWorkers(List<? extends BoundExpression> expressions) {
    return expressions.stream().noneMatch(one -> Expressions.contains(one, Plans::needsSession));
  }

  static boolean readsVaryingCte(Plan plan) {
    return plan.contains(step -> (step instanceof CteScan scan && scan.isVarying())
        || subqueriesOf(step).stream().anyMatch(SubPlan::isVarying));
  }

  static boolean suitsWorkers(Plan plan) {
    return !plan.contains(step -> step instanceof LockRows
        || step instanceof CteScan
        || step instanceof SystemScan
        || !suitWorkers(step.expressions()));
  }

  private static boolean needsSession(BoundExpression part) {
    if (part instanceof DomainValue) {
      return true; // its constraints may call anything
    }
    if (part instanceof Subquery subquery) {
      return !((SubPlan) subquery.body()).suitsWorkers();
    } else if (part instanceof AggregateCall aggregate) {
      return needsSession(aggregate.call());
    } else if (part instanceof Cast cast && cast.conversion() instanceof Conversion.ByRoutine by) {
      return !by.routine().mayRunInWorker();
    }
    return part instanceof Call call
        ? !call.routine().mayRunInWorker()
        : Expressions.ownVolatility(part) == VOLATILE;
  }
}
