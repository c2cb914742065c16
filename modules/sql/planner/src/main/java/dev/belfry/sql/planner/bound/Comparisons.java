package dev.belfry.sql.planner.bound;

import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import java.util.Optional;

/** Makes and takes apart the equalities that later stages work with. */
public final class Comparisons {
  private Comparisons() {}

  /** Both have one type, which has an order. */
  public static Comparison of(
      StatementCatalog catalog, Relation relation, BoundExpression left, BoundExpression right) {
    Comparer comparer = (Comparer) catalog.routines().comparison("=", left.type(), right.type());
    return new Comparison(Comparing.PLAIN, relation, comparer, left, right);
  }

  /** The condition, if it is a plain equality without effects. */
  public static Optional<Comparison> asEquality(BoundExpression condition) {
    return condition instanceof Comparison test
            && test.form() == Comparing.PLAIN
            && test.relation() == Relation.EQUAL
            && !Expressions.isVolatile(test)
        ? Optional.of(test)
        : Optional.empty();
  }
}
