package dev.belfry.sql.planner.deparse;

import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.Subquery;
import java.util.EnumSet;

/** Says where pretty printing can leave out the parentheses around an operand. */
final class Parentheses {
  private Parentheses() {}

  static boolean areNeeded(BoundExpression operand, BoundExpression parent) {
    if (operand instanceof Cast cast) {
      return cast.conversion() instanceof Conversion.Relabel && areNeeded(cast.operand(), cast);
    } else if (operand instanceof Construct logic && isLogic(logic)) {
      return !(parent instanceof Construct outer
          && isLogic(outer)
          && outer.form() != Form.NOT
          && (logic.form() != Form.OR || outer.form() == Form.OR));
    } else if (operand instanceof QuantifiedCall
        || (operand instanceof Comparison test
            && (test.form() == Comparing.ANY || test.form() == Comparing.ALL))
        || operand instanceof RowComparison) {
      return true;
    } else if (rankOf(operand) > 0 && rankOf(parent) > 0) {
      return rankOf(operand) < rankOf(parent)
          || (rankOf(operand) == rankOf(parent) && !parent.operands().get(0).equals(operand));
    }
    return isOperation(operand) && !(parent instanceof Construct outer && isLogic(outer));
  }

  static boolean isOperator(BoundExpression expression) {
    return expression instanceof Call call
        && !Character.isJavaIdentifierStart(call.routine().name().charAt(0))
        && call.routine().stored() == null;
  }

  private static boolean isLogic(Construct construct) {
    return construct.form() == Form.AND
        || construct.form() == Form.OR
        || construct.form() == Form.NOT
        || construct.form() == Form.BETWEEN;
  }

  private static boolean isOperation(BoundExpression expression) {
    return isOperator(expression)
        || expression instanceof Subquery
        || (expression instanceof Comparison test && test.form() != Comparing.NULLIF)
        || (expression instanceof Construct test
            && EnumSet.of(Form.IS_NULL, Form.IS_NOT_NULL, Form.HAS_ONLY_NULLS, Form.HAS_NO_NULLS)
                .contains(test.form()));
  }

  /** 1 for a sum, 2 for a product, and 0 for anything else. */
  private static int rankOf(BoundExpression expression) {
    if (!(expression instanceof Call call) || call.operands().size() != 2) {
      return 0;
    }
    return switch (call.routine().name()) {
      case "+", "-" -> 1;
      case "*", "/", "%" -> 2;
      default -> 0;
    };
  }
}
