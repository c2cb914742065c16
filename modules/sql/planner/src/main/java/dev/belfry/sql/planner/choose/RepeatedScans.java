package dev.belfry.sql.planner.choose;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.JoinMethod;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Repeated;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps a subquery from reading all its rows again for each outer row. Where it compares them with
 * outer values and no index serves that, they are put into a hash table once.
 */
record RepeatedScans(Chooser chooser) {
  Optional<Plan> of(TableScan scan) {
    if (scan.conjuncts().stream().noneMatch(RepeatedScans::isCorrelated)
        || IndexCandidates.servingOuterValues(scan).findAny().isPresent()) {
      return Optional.empty();
    }
    List<BoundExpression> correlated =
        scan.conjuncts().stream().filter(RepeatedScans::isCorrelated).toList();
    Set<Variable> outputs = new LinkedHashSet<>(scan.outputs());
    outputs.addAll(Expressions.variablesOf(correlated));
    TableScan invariant = new TableScan(
        scan.table(),
        scan.conditions().stream().filter(one -> !isCorrelated(one.source())).toList(),
        Expressions.allOf(Expressions.conjunctsOf(scan.filter()).stream()
            .filter(one -> !isCorrelated(one))
            .toList()),
        List.copyOf(outputs));
    return hashed(
        chooser.access(scan, List.of()), chooser.access(invariant, List.of()), correlated);
  }

  Optional<Plan> of(Filter filter) {
    Map<Boolean, List<BoundExpression>> conjuncts =
        Expressions.conjunctsOf(filter.condition()).stream()
            .collect(partitioningBy(RepeatedScans::isCorrelated));
    return hashed(
        filter,
        Plans.filtered(filter.input(), requireNonNull(conjuncts.get(false))),
        requireNonNull(conjuncts.get(true)));
  }

  private Optional<Plan> hashed(Plan direct, Plan invariant, List<BoundExpression> correlated) {
    List<Join.Key> keys = new ArrayList<>();
    List<BoundExpression> others = new ArrayList<>();
    for (BoundExpression conjunct : correlated) {
      Equalities.between(
              conjunct,
              Expressions::isFixed,
              one -> Expressions.readsRow(one) && !isCorrelated(one))
          .flatMap(sides -> Equalities.keyOf(sides, chooser.catalog))
          .ifPresentOrElse(keys::add, () -> others.add(conjunct));
    }
    if (keys.isEmpty() || !Plans.isInvariant(invariant)) {
      return Optional.empty();
    }
    Join probe = Join.by(
        JoinMethod.HASH,
        JoinKind.INNER,
        Values.ONE_ROW,
        invariant,
        keys,
        Expressions.allOf(others),
        List.of());
    return Optional.of(new Repeated(direct, probe.giving(direct.outputs())));
  }

  static boolean isCorrelated(BoundExpression expression) {
    return Expressions.contains(expression, part -> part instanceof OuterValue);
  }
}
