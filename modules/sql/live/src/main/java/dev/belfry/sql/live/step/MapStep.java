package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes at most one row of each row: a filter, a projection, or both. */
final class MapStep implements Step {

  private final Step input;
  private final List<Variable> layout;
  private final RowShape shape;
  private final @Nullable Evaluator test;
  private final Evaluator[] values;

  MapStep(
      Step input,
      @Nullable BoundExpression condition,
      List<? extends BoundExpression> expressions,
      List<Variable> layout) {
    ExpressionCompiler compiler = new ExpressionCompiler(input.layout());
    this.input = input;
    this.layout = List.copyOf(layout);
    this.shape = new RowShape(layout);
    this.test = condition == null ? null : compiler.compile(condition);
    this.values = compiler.compileAll(expressions);
  }

  @Override
  public List<Variable> layout() {
    return layout;
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    input.load(pass, row -> {
      @Nullable Object @Nullable [] made = map(row, pass);
      if (made != null) {
        rows.accept(made);
      }
    });
  }

  @Override
  public Delta change(Pass pass) {
    Delta delta = new Delta(shape, pass);
    input.change(pass).forEach((row, weight) -> {
      @Nullable Object @Nullable [] made = map(row.values, pass);
      if (made != null) {
        delta.add(made, weight);
      }
    });
    return delta;
  }

  @Override
  public Outline outline() {
    return test == null ? input.outline() : Outline.of("Filter", List.of(input));
  }

  private @Nullable Object @Nullable [] map(@Nullable Object[] row, Pass pass) {
    Frame frame = pass.at(row);
    return test == null || test.isTrue(frame) ? Evaluator.evaluateAll(values, frame) : null;
  }
}
