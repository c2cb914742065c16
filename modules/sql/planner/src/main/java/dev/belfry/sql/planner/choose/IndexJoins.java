package dev.belfry.sql.planner.choose;

import com.google.common.collect.Lists;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.estimate.Estimator;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.JoinMethod;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.rewrite.ConditionMatcher;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the index through which a join best reads its right table. */
record IndexJoins(Chooser chooser, JoinPair pair) {
  /** A key that a scan can take as a list. */
  private record Probe(Correlation list, ScanCondition condition) {}

  @Nullable
  Candidate cheapest() {
    TableScan scan = pair.right.scan();
    if (scan == null || pair.kind == JoinKind.FULL || pair.equalities.isEmpty()) {
      return null;
    }
    Candidate best = null;
    for (Index index : scan.indexes()) {
      best = JoinOrder.cheaper(best, through(index, scan));
    }
    return best;
  }

  private @Nullable Candidate through(Index index, TableScan scan) {
    List<Variable> sought = new ArrayList<>();
    List<Equalities.Sides> used = new ArrayList<>();
    for (SortKey key : index.keys()) {
      Variable column = scan.table().variableOf(key.column());
      Optional<Equalities.Sides> equality = pair.equalities.stream()
          .filter(one -> conditionFor(
                  one, new OuterValue(-1, one.left().type(), one.left().modifier()), scan)
              .filter(condition -> condition.pins(column))
              .isPresent())
          .findFirst();
      if (equality.isEmpty() && scan.pinned(column).isEmpty()) {
        break;
      }
      equality.ifPresent(used::add);
      sought.add(column);
    }
    if (used.isEmpty()) {
      return null;
    }
    Estimator estimator = chooser.estimator;
    double entries = estimator.rows(scan.table()) / estimator.distinct(scan.table(), sought);
    IndexCandidate candidate = new IndexCandidates(scan, List.of()).candidate(index);
    double perRow =
        Costs.INDEX_PROBE + entries * (candidate.isCovering() ? Costs.ROW : Costs.TABLE_VISIT);
    return pair.by(
        JoinMethod.INDEX,
        Costs.OPEN_SCAN + pair.left.rows() * perRow + pair.matches * Costs.HASH_INSERT,
        () -> join(scan, candidate, Expressions.map(used, one -> probe(one, scan))));
  }

  private Join join(TableScan scan, IndexCandidate candidate, List<Probe> probes) {
    TableScan listed = new TableScan(
        scan.table(),
        Expressions.concat(Lists.transform(probes, Probe::condition), scan.conditions()),
        scan.filter(),
        scan.outputs());
    return pair.onKeys(
        JoinMethod.INDEX,
        new IndexScan(listed, List.of(), List.of(candidate)),
        Expressions.map(probes, Probe::list));
  }

  private Probe probe(Equalities.Sides equality, TableScan scan) {
    OuterValue list = chooser.variables.outerValue(equality.left());
    ScanCondition single = conditionFor(equality, list, scan).orElseThrow();
    return new Probe(
        new Correlation(list, equality.left()),
        new ScanCondition(
            single.columns(), single.operator(), single.operands(), true, equality.source()));
  }

  /** The scan's condition for one left value, if it takes that as it is. */
  private Optional<ScanCondition> conditionFor(
      Equalities.Sides equality, OuterValue value, TableScan scan) {
    return new ConditionMatcher(scan.table(), chooser.catalog)
        .match(equality.with(value, equality.right()))
        .filter(condition -> condition.operands().equals(List.of(value)));
  }
}
