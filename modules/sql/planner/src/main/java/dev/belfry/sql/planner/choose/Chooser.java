package dev.belfry.sql.planner.choose;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.estimate.Estimator;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.plan.With;
import java.util.List;
import java.util.Optional;

/**
 * Replaces each table scan and join by a way to do it, which may also do the work of a step above.
 */
public final class Chooser {
  private static final double ALL = Double.POSITIVE_INFINITY;

  /** The engine holds all its groups in memory. */
  private static final double MAX_GROUPS_IN_SCAN = 100_000;

  final VariableFactory variables;
  final StatementCatalog catalog;
  final PlanningContext context;
  final Estimator estimator;

  public Chooser(
      VariableFactory variables,
      StatementCatalog catalog,
      PlanningContext context,
      Estimator estimator) {
    this.variables = variables;
    this.catalog = catalog;
    this.context = context;
    this.estimator = estimator;
  }

  /** {@code wanted} is about how many of its rows will be read. */
  public Plan choose(Plan step, double wanted) {
    if (step instanceof TableScan scan) {
      return new RepeatedScans(this).of(scan).orElseGet(() -> access(scan, List.of()));
    } else if (step instanceof Join join) {
      return joins(join, List.of(), wanted);
    } else if (step instanceof Filter filter) {
      return filter(filter, wanted);
    } else if (step instanceof Sort sort) {
      return sort(sort, wanted);
    } else if (step instanceof Aggregation groups) {
      return aggregation(groups);
    } else if (step instanceof Distinct distinct && !distinct.isSorted() && wanted == ALL) {
      return distinct.keys().isEmpty()
          ? step.mapInputs(this::chooseAll)
          : aggregation(asGroups(distinct));
    } else if (step instanceof Limit limit) {
      double allowed = Math.min(wanted, limit.likelyLimit()) + limit.likelyOffset();
      return step.mapInputs(input -> choose(input, allowed));
    } else if (step instanceof With with) {
      return with(with, wanted);
    } else if (step instanceof Recursion recursion) {
      return step.mapInputs(input -> {
        Plan chosen = chooseAll(input);
        if (input == recursion.anchor().plan()) {
          estimator.define(recursion.id(), chosen);
        }
        return chosen;
      });
    }
    return step.mapInputs(input -> choose(input, wanted));
  }

  Plan chooseAll(Plan step) {
    return choose(step, ALL);
  }

  Plan access(TableScan scan, List<OrderKey> order) {
    return LookupByKey.of(scan, catalog).orElseGet(() -> IndexCandidates.scanOf(scan, order));
  }

  private Plan filter(Filter filter, double wanted) {
    if (filter.input() instanceof Join) {
      return joins(filter, List.of(), wanted);
    }
    Filter chosen = new Filter(choose(filter.input(), wanted), filter.condition());
    return new RepeatedScans(this).of(chosen).orElse(chosen);
  }

  private Plan sort(Sort sort, double wanted) {
    Plan input = sort.input();
    if (input instanceof TableScan scan && new RepeatedScans(this).of(scan).isEmpty()) {
      return access(scan, sort.keys());
    } else if (input instanceof Join
        || (input instanceof Filter filter && filter.input() instanceof Join)) {
      return joins(input, sort.keys(), wanted);
    } else if (wanted < ALL
        && input instanceof Distinct distinct
        && distinct.input() instanceof TableScan scan
        && IndexCandidates.givesOrder(scan, sort.keys())) {
      return new Distinct(access(scan, sort.keys()), distinct.keys(), false);
    }
    return new Sort(chooseAll(input), sort.keys());
  }

  private Plan joins(Plan top, List<OrderKey> order, double wanted) {
    context.checkPlanning();
    return new JoinOrder(this, new JoinGraph(this, top)).choose(order, wanted);
  }

  private Plan aggregation(Aggregation logical) {
    Aggregation groups = (Aggregation) logical.mapInputs(this::chooseAll);
    Optional<Aggregation> inTurn =
        inKeyOrder(logical).filter(any -> estimator.rows(groups) > MAX_GROUPS_IN_SCAN);
    return inTurn.isPresent()
        ? inTurn.get()
        : AggregationInScan.of(groups)
            .filter(inScan -> groups.keys().isEmpty()
                || estimator.rows(inScan.input().scan().table()) <= MAX_GROUPS_IN_SCAN
                || estimator.rows(groups) <= MAX_GROUPS_IN_SCAN)
            .<Plan>map(inScan -> inScan)
            .orElse(groups);
  }

  /**
   * The same groups from a scan that gives them one by one, if the table is stored in their order.
   */
  private static Optional<Aggregation> inKeyOrder(Aggregation groups) {
    if (!(groups.input() instanceof TableScan scan)
        || groups.keys().isEmpty()
        || !groups.emptySets().isEmpty()) {
      return Optional.empty();
    }
    IndexScan sorted = IndexCandidates.scanOf(
        scan, Expressions.map(groups.keys(), key -> OrderKey.ascending(key.expression())));
    return Optional.of((Aggregation) groups.mapInputs(any -> sorted))
        .filter(Aggregation::comesInOrder)
        .filter(
            any -> sorted.candidates().size() == 1 && sorted.candidates().get(0).isOrdered());
  }

  /** Unlike DISTINCT itself, a grouping runs in workers. */
  private static Aggregation asGroups(Distinct distinct) {
    return new Aggregation(
        distinct.input(),
        distinct.keys().stream().distinct().map(key -> new Output(key, key)).toList(),
        List.of(),
        List.of());
  }

  private Plan with(With with, double wanted) {
    List<With.Definition> definitions = Expressions.map(with.definitions(), one -> {
      Plan rows = chooseAll(one.rows().plan());
      estimator.define(one.id(), rows);
      return new With.Definition(
          one.id(), one.name(), new Branch(rows, one.rows().columns()));
    });
    return new With(definitions, choose(with.input(), wanted));
  }
}
