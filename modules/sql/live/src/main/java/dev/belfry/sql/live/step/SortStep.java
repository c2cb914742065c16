package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives the first rows in order. A difference has none. */
record SortStep(Step input, RowOrder order, RowShape shape) implements Step {

  @Override
  public List<Variable> layout() {
    return input.layout();
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    List<@Nullable Object[]> all = new ArrayList<>();
    input.load(pass, row -> {
      pass.borrow(shape.bytesOf(row));
      all.add(row);
    });
    all.sort((first, second) -> {
      pass.at(first); // for a cancel
      return order.compare(first, second);
    });
    all.forEach(rows);
  }

  @Override
  public Delta change(Pass pass) {
    return input.change(pass);
  }

  @Override
  public Outline outline() {
    return input.outline();
  }
}
