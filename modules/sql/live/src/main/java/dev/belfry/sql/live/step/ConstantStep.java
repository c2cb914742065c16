package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that no table gives, and so never change. */
record ConstantStep(List<Variable> layout, Executable all, RowShape shape) implements Step {

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    pass.run(all, Frame.NO_ROW, rows);
  }

  @Override
  public Delta change(Pass pass) {
    return new Delta(shape, pass);
  }

  @Override
  public Outline outline() {
    return Outline.of("Constant Rows", List.of());
  }
}
