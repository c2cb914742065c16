package dev.belfry.sql.planner.bound;

import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import java.util.List;
import java.util.function.Predicate;

/**
 * Proves that the rows which pass some conditions pass another. It may fail to see that they do.
 *
 * @param isTrue whether an expression that reads no row is known to be true
 */
public record Implication(List<BoundExpression> given, Predicate<BoundExpression> isTrue) {
  public boolean proves(BoundExpression wanted) {
    if (given.stream().anyMatch(one -> one.equals(wanted) || narrows(one, wanted))) {
      return true;
    } else if (wanted instanceof Construct connective && connective.form() == Form.AND) {
      return connective.operands().stream().allMatch(this::proves);
    }
    return wanted instanceof Construct connective
        && connective.form() == Form.OR
        && connective.operands().stream().anyMatch(this::proves);
  }

  private boolean narrows(BoundExpression one, BoundExpression wanted) {
    if (!(one instanceof Comparison known) || known.form() != Comparing.PLAIN) {
      return false;
    } else if (wanted instanceof Construct test && test.form() == Form.IS_NOT_NULL) {
      return known.operands().contains(test.operands().get(0));
    }
    // A bound that holds for the known constant holds for all that lies beyond that.
    return wanted instanceof Comparison test
        && test.left().equals(known.left())
        && known.right() instanceof Constant constant
        && constant.type() == known.left().type()
        && test.right() instanceof Constant
        && (known.relation() == Relation.EQUAL
            || (test.form() == Comparing.PLAIN
                && sideOf(known) != 0
                && sideOf(known) == sideOf(test)))
        && isTrue.test(test.withOperands(List.of(constant, test.right())));
  }

  private static int sideOf(Comparison comparison) {
    return switch (comparison.relation()) {
      case BELOW, AT_MOST -> -1;
      case ABOVE, AT_LEAST -> 1;
      default -> 0;
    };
  }
}
