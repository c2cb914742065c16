package dev.belfry.sql.executor.explain;

import static dev.belfry.sql.syntax.Names.spelled;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.belfry.api.Explanation;
import dev.belfry.api.Scan;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.group.ScanAggregationOperator;
import dev.belfry.sql.executor.operator.IndexChoice;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.ExpressionPrinter;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Project;
import dev.belfry.sql.planner.plan.Results;
import dev.belfry.sql.planner.plan.ScanAggregation;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.planner.plan.With;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes the steps of one plan. Those that only move values about are left out. */
public final class PlanDescriber {
  private static final int MAX_SHOWN_CHARS = 200;

  private final Frame frame;
  private final StepCompiler compiler;
  private final Map<Plan, Double> estimates;
  private final @Nullable StepCounts counts;
  private final List<Subquery.Body> subqueries = new ArrayList<>();
  private final Set<SubPlan> described = new HashSet<>();
  private final ExpressionPrinter printer = new ExpressionPrinter(body -> "(" + nameOf(body) + ")");

  /**
   * Whether the plan reads just one table, and so can afford to scan it again for the engine's
   * counts.
   */
  private boolean isSingleScan;

  /** {@code counts} are those of a run, if there was one. */
  public PlanDescriber(
      Frame frame,
      StepCompiler compiler,
      Map<Plan, Double> estimates,
      @Nullable StepCounts counts) {
    this.frame = frame;
    this.compiler = compiler;
    this.estimates = estimates;
    this.counts = counts;
  }

  public PlanNode describe(Plan plan) {
    isSingleScan = !plan.contains(
        step -> step.inputs().size() > 1 || !Plans.subqueriesOf(step).isEmpty());
    if (!isSingleScan) {
      Plans.forEachStep(
          plan,
          step -> step.outputs().stream()
              .filter(variable -> !variable.source().isEmpty())
              .forEach(variable -> printer.spell(
                  variable, spelled(variable.source()) + "." + spelled(variable.name()))));
    }
    return describe(plan, Double.POSITIVE_INFINITY);
  }

  private PlanNode describe(Plan step, double wanted) {
    for (BoundExpression expression : step.expressions()) {
      Expressions.forEach(expression, part -> {
        if (part instanceof Subquery subquery) {
          printer.correlate(subquery.correlations());
        }
      });
    }
    PlanNode node = nodeOf(step, wanted);
    for (SubPlan subquery : Plans.subqueriesOf(step)) {
      if (described.add(subquery)) {
        addQuery(node, nameOf(subquery), subquery.plan());
      }
    }
    return node;
  }

  private PlanNode nodeOf(Plan step, double wanted) {
    if (step instanceof Compute || step instanceof Project || step instanceof Results) {
      PlanNode node = describe(step.inputs().get(0), wanted);
      if (step instanceof Compute compute) {
        spell(compute.values());
      }
      return node;
    } else if (step instanceof With with) {
      PlanNode node = describe(with.input(), wanted);
      with.definitions()
          .forEach(one -> addQuery(node, "CTE " + one.name(), one.rows().plan()));
      return node;
    } else if (step instanceof Join join) {
      printer.correlate(join.lateral());
    }
    double needed = step instanceof Limit limit
        ? limit.likelyLimit() + limit.likelyOffset()
        : step instanceof Sort || step instanceof Aggregation ? Double.POSITIVE_INFINITY : wanted;
    List<PlanNode> inputs = Expressions.map(step.inputs(), input -> describe(input, needed));
    PlanNode node = new StepTitles(printer, this::show).of(step, this, (long) wanted);
    if (step instanceof ScanAggregation) {
      inputs.forEach(scan -> scan.actual = null); // its rows never left the engine to be counted
    }
    if (!node.details.containsKey(StepTitles.FIRST_ROWS)) {
      node.inputs.addAll(inputs);
    }
    Double estimate = estimates.get(step);
    node.estimatedRows = estimate == null ? null : Math.round(estimate);
    node.actual = counts == null ? null : counts.find(step);
    if (step instanceof Aggregation groups) {
      spell(Expressions.concat(groups.keys(), groups.aggregates()));
    }
    return node;
  }

  /** The way that this run reads a table. Null if that depends on a row, or on a subquery. */
  IndexChoice.@Nullable Chosen choose(IndexScan scan, long wanted) {
    return isKnown(scan) ? new IndexChoice(scan, compiler).choose(frame, wanted) : null;
  }

  List<Scan> firstRowScans(ScanAggregation step) {
    return isKnown(step.input())
        ? new ScanAggregationOperator(step, compiler).scansOfFirstRows(frame)
        : List.of();
  }

  /** The engine's own counts for a scan, which it runs for them. */
  Optional<Explanation> measure(Scan scan) {
    return counts != null && isSingleScan
        ? Optional.of(frame.transaction().explain(scan))
        : Optional.empty();
  }

  private static boolean isKnown(IndexScan scan) {
    return scan.scan().conditions().stream()
        .flatMap(condition -> condition.operands().stream())
        .noneMatch(one -> Expressions.contains(
            one, part -> part instanceof OuterValue || part instanceof Subquery));
  }

  private void addQuery(PlanNode user, String role, Plan plan) {
    PlanNode query = describe(plan, Double.POSITIVE_INFINITY);
    query.role = role;
    user.inputs.add(query);
  }

  private void spell(List<Output> values) {
    values.forEach(one -> printer.spell(one.variable(), show(List.of(one.expression()), "")));
  }

  private String show(List<? extends BoundExpression> expressions, String separator) {
    return String.join(
        separator,
        Expressions.map(
            expressions, one -> Ascii.truncate(printer.print(one), MAX_SHOWN_CHARS, "...")));
  }

  /**
   * A condition may still have the plan that its subquery started as, so the columns tell which it
   * is.
   */
  private String nameOf(Subquery.Body body) {
    int position = Iterables.indexOf(
        subqueries,
        known ->
            known == body || (!body.columns().isEmpty() && known.columns().equals(body.columns())));
    if (position < 0) {
      position = subqueries.size();
      subqueries.add(body);
    }
    return "SubPlan " + (position + 1);
  }
}
