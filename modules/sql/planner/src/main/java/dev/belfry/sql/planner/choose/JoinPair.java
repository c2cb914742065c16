package dev.belfry.sql.planner.choose;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.estimate.Estimator;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.JoinMethod;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The two sides of one possible join: its keys, and how many rows it would give by any method. */
final class JoinPair {
  final JoinKind kind;
  final Candidate left;
  final Candidate right;
  final List<BoundExpression> conjuncts;

  /** The equalities among them, as written and as keys, and the rest. */
  final List<Equalities.Sides> equalities = new ArrayList<>();

  final List<Join.Key> keys = new ArrayList<>();
  final List<BoundExpression> others = new ArrayList<>();

  /** The pairs of rows that agree in the keys. */
  final double matches;

  private final Chooser chooser;
  private final List<BoundExpression> after;
  private final double rows;

  /** {@code after} is tested on the rows that the join gives. */
  JoinPair(
      Chooser chooser,
      JoinGraph graph,
      JoinKind kind,
      Candidate left,
      Candidate right,
      List<BoundExpression> conjuncts,
      List<BoundExpression> after) {
    this.chooser = chooser;
    this.kind = kind;
    this.left = left;
    this.right = right;
    this.conjuncts = conjuncts;
    this.after = after;
    for (BoundExpression conjunct : conjuncts) {
      Optional<Equalities.Sides> sides = Equalities.between(
          conjunct,
          one -> graph.isWithin(one, left.members()),
          one -> graph.isWithin(one, right.members()));
      Optional<Join.Key> key = sides.flatMap(one -> Equalities.keyOf(one, chooser.catalog));
      key.ifPresentOrElse(keys::add, () -> others.add(conjunct));
      key.ifPresent(one -> equalities.add(sides.orElseThrow()));
    }
    matches = left.rows() * right.rows() / keyValues();
    double pairs = matches * shareOf(others);
    double matched = left.rows() * -Math.expm1(-pairs / left.rows());
    double given = switch (kind) {
      case SEMI -> matched;
      case ANTI -> Math.max(left.rows() - matched, left.rows() / 10);
      case LEFT -> Math.max(pairs, left.rows());
      case FULL -> Math.max(pairs, Math.max(left.rows(), right.rows()));
      default -> pairs;
    };
    rows = Math.min(Math.max(1, given * shareOf(after)), 1e100);
  }

  /** A way to do it. Its cost is that of the left rows, this much, and that of the joined rows. */
  Candidate by(JoinMethod method, double cost, Supplier<Join> join) {
    return new Candidate(
        left.members() | right.members(),
        rows,
        left.cost()
            + cost
            + rows * Costs.ROW
            + (chooser.context.allows(method) ? 0 : Costs.DISABLED),
        null,
        () -> Plans.filtered(join.get().estimated(rows / shareOf(after)), after));
  }

  Join onKeys(JoinMethod method, Plan rightRows, List<Correlation> lateral) {
    return Join.by(
        method, kind, left.plan().get(), rightRows, keys, Expressions.allOf(others), lateral);
  }

  /** Where the keys are one table's own, the other side most likely refers to that table. */
  private double keyValues() {
    Estimator estimator = chooser.estimator;
    List<Equalities.Sides> rest = new ArrayList<>(equalities);
    double values = 1;
    while (!rest.isEmpty()) {
      Equalities.Sides first = rest.get(0);
      TableSource referred = Stream.of(first.left(), first.right())
          .flatMap(one -> estimator.tableOf(one).stream())
          .filter(table -> Estimator.isKey(table, columnsOf(rest)))
          .max(Comparator.comparingDouble(estimator::rows))
          .orElse(null);
      if (referred == null) {
        values *= Math.max(valuesOf(first.left(), left), valuesOf(first.right(), right));
        rest.remove(0);
      } else {
        values *= estimator.rows(referred);
        rest.removeIf(one -> !Collections.disjoint(columnsOf(List.of(one)), referred.columns()));
      }
    }
    // Keys that go together have no more combinations than their largest table has rows.
    double largest = equalities.stream()
        .flatMap(one -> Stream.of(one.left(), one.right()))
        .flatMap(one -> estimator.tableOf(one).stream())
        .mapToDouble(estimator::rows)
        .max()
        .orElse(values);
    return equalities.size() > 1 ? Math.min(values, largest) : values;
  }

  private double valuesOf(BoundExpression key, Candidate side) {
    Estimator estimator = chooser.estimator;
    return estimator.distinct(key, estimator.tableOf(key).map(estimator::rows).orElse(side.rows()));
  }

  private static List<Variable> columnsOf(List<Equalities.Sides> equalities) {
    return equalities.stream()
        .flatMap(one -> Stream.of(one.left(), one.right()))
        .flatMap(one -> Expressions.asVariable(one).stream())
        .toList();
  }

  private double shareOf(List<BoundExpression> conditions) {
    BoundExpression all = Expressions.allOf(conditions);
    return all == null ? 1 : chooser.estimator.share(all);
  }
}
