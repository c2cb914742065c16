package dev.belfry.sql.planner.plan;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the conditions that a join can use as keys. */
public final class Equalities {
  /** The operands of an equality, in the order of the join's sides. Their types may differ. */
  public record Sides(Comparison source, BoundExpression left, BoundExpression right) {
    /** The same equality with other operands. */
    public Comparison with(BoundExpression newLeft, BoundExpression newRight) {
      return source.withOperands(
          source.left().equals(left) ? List.of(newLeft, newRight) : List.of(newRight, newLeft));
    }
  }

  private Equalities() {}

  public static Optional<Sides> between(BoundExpression condition, Plan left, Plan right) {
    return between(condition, one -> readsOnly(one, left), one -> readsOnly(one, right));
  }

  public static Optional<Sides> between(
      BoundExpression condition,
      Predicate<BoundExpression> left,
      Predicate<BoundExpression> right) {
    return Comparisons.asEquality(condition).flatMap(test -> {
      if (left.test(test.left()) && right.test(test.right())) {
        return Optional.of(new Sides(test, test.left(), test.right()));
      }
      return left.test(test.right()) && right.test(test.left())
          ? Optional.of(new Sides(test, test.right(), test.left()))
          : Optional.empty();
    });
  }

  /** Both operands in one type, so that equal ones have equal hashes; nothing if there is none. */
  public static Optional<Join.Key> keyOf(Sides sides, StatementCatalog catalog) {
    if (sides.left.type().base() == sides.right.type().base()) {
      return Optional.of(new Join.Key(sides.left, sides.right));
    }
    return catalog
        .commonType(List.of(sides.left.type(), sides.right.type()))
        .flatMap(type -> as(type, sides.left, catalog)
            .flatMap(
                left -> as(type, sides.right, catalog).map(right -> new Join.Key(left, right))));
  }

  private static Optional<BoundExpression> as(
      SqlType type, BoundExpression value, StatementCatalog catalog) {
    return value.type() == type
        ? Optional.of(value)
        : catalog
            .conversion(value.type(), type, SqlCast.Context.IMPLICIT)
            .map(how -> new Cast(value, type, SqlType.NO_MODIFIER, how));
  }

  private static boolean readsOnly(BoundExpression value, Plan side) {
    Set<Variable> read = Expressions.variablesOf(value);
    return !read.isEmpty() && side.outputs().containsAll(read);
  }
}
