package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Subquery;
import java.util.List;

/** The plan of a subquery. Compared by identity, as expressions that share it share its results. */
public final class SubPlan implements Subquery.Body {
  private final Plan plan;
  private final List<Variable> columns;
  private final boolean isVolatile;
  private final boolean isVarying;
  private final boolean suitsWorkers;

  public SubPlan(Plan plan, List<Variable> columns) {
    this.plan = plan;
    this.columns = columns;
    this.isVolatile = Plans.isVolatile(plan);
    this.isVarying = Plans.readsVaryingCte(plan);
    this.suitsWorkers = Plans.suitsWorkers(plan);
  }

  public Plan plan() {
    return plan;
  }

  @Override
  public List<Variable> columns() {
    return columns;
  }

  @Override
  public boolean isVolatile() {
    return isVolatile;
  }

  /** Whether its rows depend on more than the values that it is given. */
  public boolean isVarying() {
    return isVarying;
  }

  boolean suitsWorkers() {
    return suitsWorkers;
  }
}
