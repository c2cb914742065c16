package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.plan.Equalities;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Tells what follows from conditions. */
final class Conditions {
  /** Inlining copies an expression, and nested subqueries could double it at each level. */
  private static final int MAX_CHEAP_NODES = 100;

  private Conditions() {}

  /** Whether it is small, and may be evaluated more or less often than it is written. */
  static boolean isCheap(BoundExpression expression) {
    int[] nodes = {0};
    return !Expressions.contains(
        expression,
        part -> ++nodes[0] > MAX_CHEAP_NODES
            || part instanceof Subquery
            || Expressions.ownVolatility(part) == VOLATILE);
  }

  static boolean runsSubqueryPerRow(BoundExpression condition) {
    return Expressions.contains(
        condition, part -> part instanceof Subquery subquery && subquery.isCorrelated());
  }

  /** Whether it cannot hold while all of some variables are NULL. */
  static boolean rejectsNulls(BoundExpression condition, Set<Variable> nulls) {
    if (condition instanceof Construct construct) {
      List<BoundExpression> operands = construct.operands();
      return switch (construct.form()) {
        case AND -> operands.stream().anyMatch(one -> rejectsNulls(one, nulls));
        case OR -> operands.stream().allMatch(one -> rejectsNulls(one, nulls));
        case NOT, IS_NOT_NULL, BETWEEN -> isNull(operands.get(0), nulls);
        default -> false;
      };
    }
    return (condition instanceof Comparison test && test.form() == Comparing.ANY)
        ? isNull(test.left(), nulls)
        : isNull(condition, nulls);
  }

  /**
   * The equalities of variables with fixed values that follow from these, and are not among them.
   */
  static List<BoundExpression> impliedValues(List<BoundExpression> conjuncts) {
    List<Equalities.Sides> known = new ArrayList<>();
    List<Comparison> links = new ArrayList<>();
    Predicate<BoundExpression> isColumn = one -> Expressions.asVariable(one).isPresent();
    for (BoundExpression conjunct : conjuncts) {
      Equalities.between(conjunct, isColumn, one -> Expressions.isFixed(one) && isCheap(one))
          .ifPresent(known::add);
      Equalities.between(conjunct, isColumn, isColumn)
          .filter(link -> link.left().type() == link.right().type())
          .ifPresent(link -> links.add(link.source()));
    }
    List<BoundExpression> implied = new ArrayList<>();
    for (int i = 0; i < known.size(); i++) {
      Equalities.Sides pinned = known.get(i);
      for (Comparison link : links) {
        BoundExpression other = link.left().equals(pinned.left()) ? link.right() : link.left();
        if (link.operands().contains(pinned.left())
            && known.stream().noneMatch(one -> one.left().equals(other))) {
          Comparison follows = pinned.with(other, pinned.right());
          known.add(new Equalities.Sides(follows, other, pinned.right()));
          implied.add(follows);
        }
      }
    }
    return implied;
  }

  /** What an OR says of some variables alone, if each of its branches says something. */
  static Optional<BoundExpression> impliedFor(BoundExpression condition, Set<Variable> variables) {
    if (!(condition instanceof Construct or && or.form() == Form.OR) || !isSafeToCopy(or)) {
      return Optional.empty();
    }
    List<BoundExpression> branches = new ArrayList<>();
    for (BoundExpression branch : or.operands()) {
      BoundExpression own = Expressions.allOf(Expressions.conjunctsOf(branch).stream()
          .filter(one ->
              Expressions.readsRow(one) && variables.containsAll(Expressions.variablesOf(one)))
          .toList());
      if (own == null) {
        return Optional.empty();
      }
      branches.add(own);
    }
    return Optional.of(new Construct(Form.OR, BOOL, branches));
  }

  /** One part of a branch may guard another against an error, so only comparisons are taken. */
  private static boolean isSafeToCopy(BoundExpression condition) {
    return !Expressions.contains(
        condition,
        part -> part instanceof Call
            || part instanceof Subquery
            || (part instanceof Cast && Expressions.asVariable(part).isEmpty()));
  }

  private static boolean isNull(BoundExpression value, Set<Variable> nulls) {
    boolean isStrict = value instanceof Cast
        || (value instanceof Call call && !call.routine().traits().acceptsNull())
        || (value instanceof Comparison test && test.form() == Comparing.PLAIN);
    return value instanceof Variable variable
        ? nulls.contains(variable)
        : isStrict && value.operands().stream().anyMatch(one -> isNull(one, nulls));
  }
}
