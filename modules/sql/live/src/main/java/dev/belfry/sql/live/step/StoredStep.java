package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Steps that remember nothing, so that one plan of the executor's loads them all. */
record StoredStep(Step changes, Executable all) implements Step {

  @Override
  public List<Variable> layout() {
    return changes.layout();
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    pass.run(all, Frame.NO_ROW, rows);
  }

  @Override
  public Delta change(Pass pass) {
    return changes.change(pass);
  }

  @Override
  public Outline outline() {
    return changes.outline();
  }
}
