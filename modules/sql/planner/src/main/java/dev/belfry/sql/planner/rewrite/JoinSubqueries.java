package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes a semi-join of a filter's IN or EXISTS, and an anti-join of its NOT EXISTS.
 *
 * @param needsEquality whether a subquery stays one unless an equality ties it to the outer rows
 */
record JoinSubqueries(boolean needsEquality) implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Filter filter)) {
      return Optional.empty();
    }
    List<BoundExpression> conjuncts = Expressions.conjunctsOf(filter.condition());
    List<BoundExpression> kept = new ArrayList<>();
    Plan rows = filter.input();
    for (BoundExpression conjunct : conjuncts) {
      Optional<Plan> joined = Optional.empty();
      if (conjunct instanceof Subquery subquery) {
        joined = join(JoinKind.SEMI, rows, subquery);
      } else if (conjunct instanceof Construct not
          && not.form() == Form.NOT
          && not.operands().get(0) instanceof Subquery subquery
          && subquery.kind() == Subquery.Kind.EXISTS) {
        joined = join(JoinKind.ANTI, rows, subquery);
      }
      rows = joined.orElse(rows);
      if (joined.isEmpty()) {
        kept.add(conjunct);
      }
    }
    return kept.size() == conjuncts.size()
        ? Optional.empty()
        : Optional.of(Plans.filtered(rows, kept));
  }

  /** Without an equality, running the subquery for each row is at least as good. */
  private Optional<Plan> join(JoinKind kind, Plan outer, Subquery subquery) {
    boolean exists = subquery.kind() == Subquery.Kind.EXISTS;
    if ((!exists && subquery.kind() != Subquery.Kind.ANY) || Expressions.isVolatile(subquery)) {
      return Optional.empty();
    }
    Plan body = ((SubPlan) subquery.body()).plan();
    List<Correlation> correlations = subquery.correlations();
    List<BoundExpression> tests = Expressions.map(
        Expressions.conjunctsOf(subquery.test()), test -> Correlation.resolve(test, correlations));
    return Decorrelation.of(exists ? bare(body) : body, correlations).flatMap(inner -> {
      List<BoundExpression> all = Expressions.concat(tests, inner.conditions());
      return !needsEquality
              || all.stream()
                  .anyMatch(one -> Equalities.between(one, outer, inner.rows()).isPresent())
          ? Optional.of(Join.of(kind, outer, inner.rows(), Expressions.allOf(all), List.of()))
          : Optional.empty();
    });
  }

  /** Without the steps that cannot change whether there is a row. */
  private static Plan bare(Plan step) {
    boolean keepsOne = step instanceof Compute
        || step instanceof Sort
        || step instanceof Distinct
        || (step instanceof Limit limit
            && limit.offset() == null
            && limit.limit() instanceof Cast cast
            && cast.operand() instanceof Constant count
            && count.value() instanceof Integer rows
            && rows > 0);
    return keepsOne ? bare(step.inputs().get(0)) : step;
  }
}
