package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.SetCall;
import java.util.List;
import java.util.function.UnaryOperator;

/** Repeats each row beside the rows of some calls, until the longest has ended. */
public record ExpandSets(Plan input, FunctionSource functions) implements Plan.Unary {
  @Override
  public List<Variable> outputs() {
    return Expressions.concat(input.outputs(), functions.columns());
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new ExpandSets(
        inputs.apply(input),
        new FunctionSource(
            functions.alias(),
            Expressions.map(
                functions.calls(),
                one -> new SetCall(expressions.apply(one.call()), one.columns())),
            functions.ordinality()));
  }
}
