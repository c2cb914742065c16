package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One step of a statement, with the steps that feed it. Immutable. */
public interface Plan {
  /** The variables that each of its rows has. */
  List<Variable> outputs();

  /**
   * This step over what one function makes of its inputs, with what another makes of the
   * expressions and variables that it reads. That must leave a variable a variable.
   */
  Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions);

  default Plan mapInputs(UnaryOperator<Plan> change) {
    return map(change, expression -> expression);
  }

  default Plan mapExpressions(UnaryOperator<BoundExpression> change) {
    return map(input -> input, change);
  }

  default List<Plan> inputs() {
    return Expressions.visitedBy(this::mapInputs);
  }

  default List<BoundExpression> expressions() {
    return Expressions.visitedBy(this::mapExpressions);
  }

  /** Whether a test holds for this step or for any below it, those of subqueries aside. */
  default boolean contains(Predicate<Plan> test) {
    boolean found = test.test(this);
    for (Plan input : inputs()) {
      found = found || input.contains(test);
    }
    return found;
  }

  /** A step with one input, whose variables it passes on unless it says otherwise. */
  interface Unary extends Plan {
    Plan input();

    @Override
    default List<Variable> outputs() {
      return input().outputs();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }
  }

  /** A step without an input. */
  interface Leaf extends Plan {
    @Override
    default List<Plan> inputs() {
      return List.of();
    }

    @Override
    default Plan mapInputs(UnaryOperator<Plan> change) {
      return this;
    }
  }

  /** Changes a table. Its rows are those of RETURNING. */
  interface Writing extends Unary {
    TableSource table();

    Returning returning();

    /** The start of its command tag. */
    String command();

    @Override
    default List<Variable> outputs() {
      return Output.variablesOf(returning().outputs());
    }
  }
}
