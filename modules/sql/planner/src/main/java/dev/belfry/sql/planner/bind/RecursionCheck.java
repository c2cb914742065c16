package dev.belfry.sql.planner.bind;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.LateralSource;
import dev.belfry.sql.planner.bound.Source.QuerySource;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.SetOperator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that a query which reads its own rows can be computed a round at a time. */
record RecursionCheck(int cteId) {
  /** {@code anchor} has the columns that the recursive part was told it would read. */
  static Select of(Select query, int cteId, List<Variable> anchor) {
    if (!query.orderBy().isEmpty() || !query.slice().isAll()) {
      throw SqlError.NOT_SUPPORTED.because(
          "ORDER BY, LIMIT and OFFSET of a recursive query are not supported");
    }
    for (int i = 0; i < anchor.size(); i++) {
      Variable first = anchor.get(i);
      Variable all = query.columns().get(i);
      if (first.type() != all.type()
          || (first.modifier() != all.modifier() && first.modifier() != SqlType.NO_MODIFIER)) {
        throw SqlError.TYPE_MISMATCH.because(
            "column %d starts as %s, but the recursion makes it %s; cast its first value"
                .formatted(
                    i + 1,
                    first.type().spelling(first.modifier()),
                    all.type().spelling(all.modifier())));
      }
    }
    new RecursionCheck(cteId).recurses(query.from());
    return query;
  }

  private boolean recurses(Select query) {
    boolean recurses = recurses(query.from());
    boolean aggregates =
        Output.expressionsOf(query.outputs()).stream().anyMatch(GroupingCheck::hasAggregate);
    refuseIf(
        aggregates && query.from() != null && query.from().flatten().anyMatch(this::isReference),
        "under an aggregate");
    return recurses;
  }

  private boolean recurses(@Nullable Source source) {
    if (source instanceof JoinSource join) {
      boolean left = recurses(join.left());
      boolean right = recurses(join.right());
      refuseIf(
          (left && join.kind().keepsUnmatchedRight())
              || (right && join.kind().keepsUnmatchedLeft()),
          "on the optional side of an outer join");
      return left || right;
    } else if (source instanceof SetSource set) {
      List<Boolean> found = Expressions.map(set.operands(), this::recurses);
      refuseIf(
          set.operator() != SetOperator.UNION
              && (set.all()
                  ? found.contains(true)
                  : set.operator() == SetOperator.EXCEPT && found.get(1)),
          "in " + set.operator());
      return found.contains(true);
    } else if (source instanceof LateralSource lateral) {
      return recurses(lateral.source());
    }
    return source instanceof QuerySource derived ? recurses(derived.query()) : isReference(source);
  }

  private boolean isReference(@Nullable Source source) {
    return source instanceof CteSource use && use.cteId() == cteId;
  }

  private static void refuseIf(boolean condition, String place) {
    if (condition) {
      throw SqlError.BAD_RECURSION.because("a query cannot use its own rows " + place);
    }
  }
}
