package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Project;
import dev.belfry.sql.planner.plan.Repeated;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.plan.WindowStep;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Leaves each step only the values that a later one reads.
 *
 * @param narrows whether the others are also taken out of the rows that a step holds
 */
public record PruneColumns(boolean narrows) {
  static Plan from(Plan plan, List<Variable> read) {
    return new PruneColumns(false).prune(plan, Set.copyOf(read));
  }

  /** For a plan whose joins have been chosen. */
  public static Plan narrowing(Plan plan, List<Variable> read) {
    return new PruneColumns(true).prune(plan, Set.copyOf(read));
  }

  private Plan prune(Plan whole, Set<Variable> wanted) {
    Plan step = trimmed(whole, wanted);
    Set<Variable> read = Expressions.variablesOf(step.expressions());
    read.addAll(wanted);
    if (step instanceof TableScan scan) {
      return new TableScan(
          scan.table(), scan.conditions(), scan.filter(), only(scan.outputs(), read));
    } else if (step instanceof SystemScan scan) {
      return new SystemScan(scan.source(), scan.lookup(), only(scan.outputs(), read));
    } else if (step instanceof Compute compute && compute.values().isEmpty()) {
      return prune(compute.input(), read);
    } else if (step instanceof WindowStep window && window.calls().isEmpty()) {
      return prune(window.input(), read);
    } else if (step instanceof Repeated) {
      List<Variable> kept = only(step.outputs(), read);
      return step.mapInputs(input -> Project.of(prune(input, read), kept));
    }
    boolean holdsRows = narrows && (step instanceof Sort || step instanceof WindowStep);
    return step.mapInputs(input -> {
      Plan pruned = prune(input, read);
      return holdsRows ? Project.of(pruned, only(pruned.outputs(), read)) : pruned;
    });
  }

  /** The step without what it makes in vain. */
  private static Plan trimmed(Plan step, Set<Variable> wanted) {
    if (step instanceof Compute compute) {
      return new Compute(compute.input(), used(compute.values(), wanted));
    } else if (step instanceof WindowStep window) {
      return new WindowStep(window.input(), used(window.calls(), wanted));
    } else if (step instanceof Aggregation groups) {
      return new Aggregation(
          groups.input(), groups.keys(), used(groups.aggregates(), wanted), groups.emptySets());
    } else if (step instanceof Join join) {
      return join.giving(only(join.outputs(), wanted));
    } else if (step instanceof Append append) {
      List<Integer> positions = IntStream.range(0, append.outputs().size())
          .filter(i -> wanted.contains(append.outputs().get(i)))
          .boxed()
          .toList();
      return new Append(
          Expressions.map(
              append.branches(),
              one -> new Branch(one.plan(), Expressions.map(positions, one.columns()::get))),
          only(append.outputs(), wanted),
          append.pick());
    }
    return step;
  }

  private static List<Output> used(List<Output> values, Set<Variable> wanted) {
    return values.stream()
        .filter(one -> wanted.contains(one.variable()) || Expressions.isVolatile(one.expression()))
        .toList();
  }

  private static List<Variable> only(List<Variable> variables, Set<Variable> wanted) {
    return variables.stream().filter(wanted::contains).toList();
  }
}
