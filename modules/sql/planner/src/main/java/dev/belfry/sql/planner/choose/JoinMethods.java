package dev.belfry.sql.planner.choose;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.JoinMethod;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest method for one join of a graph. */
record JoinMethods(Chooser chooser, JoinGraph graph) {
  /**
   * Null if these cannot be the two sides.
   *
   * @param crosses whether they may be joined though no condition is between them
   * @param keepsOrder whether the rows must come in the order of the left ones
   */
  @Nullable
  Candidate join(Candidate left, Candidate right, boolean crosses, boolean keepsOrder) {
    JoinGraph.Input attached = graph.attachmentOf(right.members());
    if (graph.attachmentOf(left.members()) != null
        || (attached != null && (attached.needs() & ~left.members()) != 0)) {
      return null;
    }
    List<BoundExpression> between = graph.between(left.members(), right.members());
    Join own = attached == null ? null : attached.attachment();
    if (own == null
        ? (between.isEmpty() && !crosses)
        : (keepsOrder && own.kind().endsWithRightRows())) {
      return null;
    }
    JoinPair pair = own == null
        ? new JoinPair(chooser, graph, JoinKind.INNER, left, right, between, List.of())
        : new JoinPair(
            chooser,
            graph,
            own.kind(),
            left,
            right,
            Expressions.conjunctsOf(own.condition()),
            between);
    if (own != null && !own.lateral().isEmpty()) {
      return lateral(pair, own.lateral());
    }
    Candidate best = JoinOrder.cheaper(loop(pair), hash(pair));
    best = JoinOrder.cheaper(best, new IndexJoins(chooser, pair).cheapest());
    best = JoinOrder.cheaper(best, new SystemJoins(chooser, graph, pair).cheapest());
    if (!keepsOrder) {
      best = JoinOrder.cheaper(best, merge(pair));
      best = JoinOrder.cheaper(best, own == null ? null : mirroredHash(pair));
    }
    return best;
  }

  private Candidate lateral(JoinPair pair, List<Correlation> lateral) {
    return pair.by(
        JoinMethod.LATERAL,
        pair.left.rows() * (Costs.OPEN_SCAN + pair.right.cost()),
        () -> Join.by(
            JoinMethod.LATERAL,
            pair.kind,
            pair.left.plan().get(),
            pair.right.plan().get(),
            List.of(),
            Expressions.allOf(pair.conjuncts),
            lateral));
  }

  private Candidate loop(JoinPair pair) {
    // Too low an estimate costs this method far more than any other.
    double pairs = (pair.left.rows() + 10) * (pair.right.rows() + 10);
    return pair.by(
        JoinMethod.LOOP,
        pair.right.cost() + building(pair.right.rows(), 0) + pairs * Costs.TESTED_PAIR,
        () -> Join.by(
            JoinMethod.LOOP,
            pair.kind,
            pair.left.plan().get(),
            pair.right.plan().get(),
            List.of(),
            Expressions.allOf(pair.conjuncts),
            List.of()));
  }

  private @Nullable Candidate hash(JoinPair pair) {
    return pair.keys.isEmpty()
        ? null
        : pair.by(
            JoinMethod.HASH,
            pair.right.cost()
                + building(pair.right.rows(), pair.matches)
                + pair.left.rows() * Costs.HASH_PROBE,
            () -> pair.onKeys(JoinMethod.HASH, pair.right.plan().get(), List.of()));
  }

  /** Holds the left rows instead, and gives some of them only at the end. */
  private @Nullable Candidate mirroredHash(JoinPair pair) {
    return pair.keys.isEmpty()
        ? null
        : pair.by(
            JoinMethod.HASH,
            pair.right.cost()
                + building(pair.left.rows(), pair.matches)
                + (pair.left.rows() + pair.right.rows()) * Costs.HASH_PROBE,
            () -> Join.by(
                JoinMethod.HASH,
                pair.kind.mirrored(),
                pair.right.plan().get(),
                pair.left.plan().get(),
                Expressions.map(
                    pair.keys,
                    key -> new Join.Key(/* left= */ key.right(), /* right= */ key.left())),
                Expressions.allOf(pair.others),
                List.of()));
  }

  private @Nullable Candidate merge(JoinPair pair) {
    if (pair.keys.isEmpty() || pair.kind == JoinKind.FULL) {
      return null;
    }
    List<BoundExpression> leftKeys = Expressions.map(pair.keys, Join.Key::left);
    List<BoundExpression> rightKeys = Expressions.map(pair.keys, Join.Key::right);
    return pair.by(
        JoinMethod.MERGE,
        pair.right.cost() + sorting(pair.left, leftKeys) + sorting(pair.right, rightKeys),
        () -> {
          Branch left = sorted(pair.left, leftKeys);
          Branch right = sorted(pair.right, rightKeys);
          return Join.by(
              JoinMethod.MERGE,
              pair.kind,
              left.plan(),
              right.plan(),
              IntStream.range(0, leftKeys.size())
                  .mapToObj(
                      i -> new Join.Key(left.columns().get(i), right.columns().get(i)))
                  .toList(),
              Expressions.allOf(pair.others),
              List.of());
        });
  }

  private double building(double rows, double matches) {
    return rows * Costs.BYTES_PER_ROW <= chooser.context.workMemory()
        ? rows * Costs.HASH_INSERT
        : rows * Costs.SPILLED_INSERT + matches * Costs.SPILLED_MATCH;
  }

  private static double sorting(Candidate side, List<BoundExpression> keys) {
    TableScan scan = side.scan();
    boolean isStoredSo = scan != null
        && keys.size() <= scan.table().table().primaryKey().size()
        && IntStream.range(0, keys.size())
            .allMatch(i -> keys.get(i)
                .equals(
                    scan.table().variableOf(scan.table().table().primaryKey().get(i))));
    return side.rows() * Costs.MERGED_ROW + (isStoredSo ? 0 : Costs.sort(side.rows(), side.rows()));
  }

  private Branch sorted(Candidate side, List<BoundExpression> keys) {
    List<Output> computed = new ArrayList<>();
    List<Variable> columns = Expressions.map(
        keys,
        key -> Expressions.asVariable(key).orElseGet(() -> {
          computed.add(chooser.variables.output("key", key));
          return Expressions.last(computed).variable();
        }));
    List<OrderKey> order = Expressions.map(columns, OrderKey::ascending);
    TableScan scan = side.scan();
    return new Branch(
        scan != null && computed.isEmpty()
            ? chooser.access(scan, order)
            : new Sort(Compute.over(side.plan().get(), computed), order),
        columns);
  }
}
