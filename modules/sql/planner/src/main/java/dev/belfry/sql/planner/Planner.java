package dev.belfry.sql.planner;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.choose.Chooser;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.rewrite.Rewriter;

/** Makes the plan of a bound statement. */
public final class Planner {
  private Planner() {}

  /** {@code variables} and {@code catalog} are those that it was bound with. */
  public static Plan plan(
      BoundStatement statement, VariableFactory variables, StatementCatalog catalog) {
    Plan logical = new PlanBuilder(variables, catalog).build(statement);
    return Chooser.choose(Rewriter.rewrite(logical, catalog), catalog);
  }
}
