package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.ArrayList;
import java.util.List;

/** Puts conditions into the forms that indexes and joins can use. */
final class Logic {
  private Logic() {}

  /** NOT, moved as far in as it goes. */
  static BoundExpression negated(BoundExpression condition) {
    if (condition instanceof Constant constant) {
      return Constant.of(BOOL, constant.value() instanceof Boolean truth ? !truth : null);
    } else if (condition instanceof Comparison test && test.form() == Comparing.PLAIN) {
      return new Comparison(
          test.form(), test.relation().negated(), test.comparer(), test.left(), test.right());
    } else if (condition instanceof Construct construct) {
      Form form = construct.form();
      if (form == Form.NOT) {
        return construct.operands().get(0);
      } else if (form == Form.AND || form == Form.OR) {
        return connect(
            form == Form.AND ? Form.OR : Form.AND,
            Expressions.map(construct.operands(), Logic::negated));
      }
    }
    return new Construct(Form.NOT, BOOL, List.of(condition));
  }

  /** AND or OR of any number of conditions. What all the branches of an OR need is taken out. */
  static BoundExpression connect(Form form, List<BoundExpression> operands) {
    List<BoundExpression> flat = new ArrayList<>();
    for (BoundExpression operand : operands) {
      flat.addAll(
          operand instanceof Construct same && same.form() == form
              ? same.operands()
              : List.of(operand));
    }
    if (flat.size() <= 1) {
      return flat.isEmpty() ? Constant.of(BOOL, form == Form.AND) : flat.get(0);
    }
    return form == Form.OR ? factored(flat) : new Construct(form, BOOL, flat);
  }

  private static BoundExpression factored(List<BoundExpression> branches) {
    List<BoundExpression> common = new ArrayList<>(Expressions.conjunctsOf(branches.get(0)));
    common.removeIf(conjunct -> Comparisons.asEquality(conjunct).isEmpty());
    for (int i = 1; i < branches.size() && !common.isEmpty(); i++) {
      common.retainAll(Expressions.conjunctsOf(branches.get(i)));
    }
    if (common.isEmpty()) {
      return new Construct(Form.OR, BOOL, branches);
    }
    List<BoundExpression> rests = new ArrayList<>();
    for (BoundExpression branch : branches) {
      List<BoundExpression> rest = new ArrayList<>(Expressions.conjunctsOf(branch));
      rest.removeAll(common);
      if (rest.isEmpty()) {
        return connect(Form.AND, common);
      }
      rests.add(connect(Form.AND, rest));
    }
    common.add(new Construct(Form.OR, BOOL, rests));
    return connect(Form.AND, common);
  }
}
