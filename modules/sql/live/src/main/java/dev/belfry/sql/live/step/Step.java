package dev.belfry.sql.live.step;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One step of a live query, compiled. It keeps no state, which is all in the {@link Pass}. */
interface Step {

  /** The variables of its rows, in order. */
  List<Variable> layout();

  /**
   * Gives all its rows, and remembers what later changes will need. Nobody changes a row's array
   * once it has been given.
   */
  void load(Pass pass, Consumer<@Nullable Object[]> rows);

  /** How its rows differ from those of the last pass. It is called once in each. */
  Delta change(Pass pass);

  /** For EXPLAIN. */
  Outline outline();
}
