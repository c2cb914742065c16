package dev.belfry.sql.live.step;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** UNION ALL, and the partitions of a table. Each branch has its layout's types in order. */
record AppendStep(List<Step> branches, List<Variable> layout, RowShape shape) implements Step {

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    branches.forEach(branch -> branch.load(pass, rows));
  }

  @Override
  public Delta change(Pass pass) {
    Delta delta = new Delta(shape, pass);
    branches.forEach(branch -> branch.change(pass).forEach(delta::add));
    return delta;
  }

  @Override
  public Outline outline() {
    return Outline.of("Append", branches);
  }
}
