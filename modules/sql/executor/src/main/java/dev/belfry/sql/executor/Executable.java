package dev.belfry.sql.executor;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.CopyTo;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.plan.Plan;
import java.util.List;

/** A statement that is ready to run, any number of times. */
public interface Executable {
  /** Plans and compiles a statement. */
  static Executable of(BoundStatement statement, Planner planner, StatementCatalog catalog) {
    if (statement instanceof CopyFrom copy) {
      return new CopyInExecutable(copy);
    } else if (statement instanceof CopyTo copy) {
      return CopyOutExecutable.of(of(copy.query(), planner, catalog), copy.options());
    } else if (statement instanceof BoundStatement.CallProcedure call) {
      return new CallExecutable(call);
    } else if (statement instanceof Explain explain) {
      return new ExplainExecutable(explain, planner, catalog);
    }
    return of(planner.plan(statement), catalog);
  }

  /** Compiles a plan. */
  static Executable of(Plan plan, StatementCatalog catalog) {
    return new PlanExecutable(
        plan, new Operators((step, operator) -> operator), catalog.routinesShareView());
  }

  /** Its result's columns. */
  List<Variable> columns();

  /** Whether it gives rows, which may have no columns. */
  default boolean returnsRows() {
    return !columns().isEmpty();
  }

  /** Whether it changes or locks rows. */
  boolean writes();

  /** Whether it touches only a few rows, whatever its parameters. */
  default boolean isShort() {
    return false;
  }

  /** The caller closes the frame once it has done with the outcome, also after a failure. */
  Outcome run(Frame frame);
}
