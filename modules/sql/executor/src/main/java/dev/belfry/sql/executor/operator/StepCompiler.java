package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Project;
import java.util.List;

/** Compiles what a step is made of. */
public interface StepCompiler {
  Operator compile(Plan step);

  /** The same for a step that is started again and again in one run. */
  Operator compileRepeated(Plan step);

  /** Whether the step at hand is such, or part of one. */
  boolean isRepeated();

  /** For expressions on rows that have these variables. */
  ExpressionCompiler expressions(List<Variable> layout);

  /** A branch's columns, in their order. */
  default Operator compile(Branch branch) {
    return compile(Project.of(branch.plan(), branch.columns()));
  }
}
