package dev.belfry.sql.planner.bound;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives a variable the value of an expression. */
public record Output(Variable variable, BoundExpression expression) {
  public static List<Variable> variablesOf(List<Output> outputs) {
    return Lists.transform(outputs, Output::variable);
  }

  public static List<BoundExpression> expressionsOf(List<Output> outputs) {
    return Lists.transform(outputs, Output::expression);
  }

  public static List<Output> mapAll(List<Output> outputs, UnaryOperator<BoundExpression> change) {
    return Expressions.map(outputs, one -> new Output(one.variable, change.apply(one.expression)));
  }
}
