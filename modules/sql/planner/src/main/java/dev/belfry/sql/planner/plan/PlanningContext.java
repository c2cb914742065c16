package dev.belfry.sql.planner.plan;

import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What planning needs of the session, and of the stage that evaluates expressions. */
public interface PlanningContext {
  /** For the sizes and samples of tables. */
  ReadTransaction transaction();

  /** The value of an expression that reads nothing. It fails as the statement would. */
  @Nullable
  Object evaluate(BoundExpression constant);

  /** How many of some rows pass a condition that reads nothing else. */
  long count(BoundExpression condition, List<Variable> layout, List<@Nullable Object[]> rows);

  /** Whether the session's settings let it be chosen where another would do. */
  boolean allows(JoinMethod method);

  /** The bytes that one step may hold. */
  long workMemory();

  /** Called before each piece of work that may take long. Fails if the statement must stop. */
  void checkPlanning();
}
