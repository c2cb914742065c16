package dev.belfry.sql.executor;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plan.ChangeRows;
import dev.belfry.sql.planner.plan.Plan.DescribePlan;
import dev.belfry.sql.planner.plan.Plan.ExportRows;
import dev.belfry.sql.planner.plan.Plan.InsertRows;
import dev.belfry.sql.planner.plan.Plan.LoadRows;
import dev.belfry.sql.planner.plan.Plan.Results;
import java.util.List;

/** A statement that is ready to run, any number of times. */
public interface Executable {
  static Executable compile(Plan plan) {
    if (plan instanceof Results query) {
      return new QueryExecutable(query);
    } else if (plan instanceof InsertRows insert) {
      return new InsertExecutable(insert);
    } else if (plan instanceof ChangeRows change) {
      return new ChangeExecutable(change);
    } else if (plan instanceof LoadRows load) {
      return new CopyInExecutable(load.statement());
    } else if (plan instanceof ExportRows export) {
      return CopyOutExecutable.of(compile(export.input()), export.options());
    }
    DescribePlan explain = (DescribePlan) plan;
    return new ExplainExecutable(compile(explain.input()), explain.statement());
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

  /** What a run would do, from the last step inwards. With {@code analyze} its scan is run. */
  default List<String> explain(Frame frame, boolean analyze) {
    return List.of();
  }
}
