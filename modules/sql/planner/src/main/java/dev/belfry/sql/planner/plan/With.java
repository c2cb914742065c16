package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import java.util.function.UnaryOperator;

/** Holds the rows of some queries for its input, which has them computed as it reads them. */
public record With(List<Definition> definitions, Plan input) implements Plan {
  /** One that writes is run even if nothing reads it. */
  public record Definition(int id, String name, Branch rows) {}

  @Override
  public List<Variable> outputs() {
    return input.outputs();
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new With(
        Expressions.map(
            definitions,
            one -> new Definition(one.id, one.name, one.rows.map(inputs, expressions))),
        inputs.apply(input));
  }
}
