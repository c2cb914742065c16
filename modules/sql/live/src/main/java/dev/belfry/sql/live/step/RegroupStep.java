package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Aggregation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Groups of a stored input with any aggregates. The executor computes again those that change. */
final class RegroupStep implements Step {

  private final Step input;
  private final List<Variable> layout;
  private final RowShape shape;
  private final Key.Reader inputKeys;
  private final Key.Reader outputKeys;
  private final Executable allGroups;
  private final Lookup someGroups;

  RegroupStep(Aggregation step, Step input, SubPlans plans) {
    List<BoundExpression> keys = Output.expressionsOf(step.keys());
    this.input = input;
    this.layout = step.outputs();
    this.shape = new RowShape(layout);
    this.inputKeys = new Key.Reader(keys, input.layout());
    this.outputKeys = new Key.Reader(List.copyOf(Output.variablesOf(step.keys())), layout);
    this.allGroups = plans.compile(step, layout);
    this.someGroups =
        new Lookup(plans, step.input(), keys, true, rows -> step.mapInputs(all -> rows), layout);
  }

  @Override
  public List<Variable> layout() {
    return layout;
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    pass.run(allGroups, Frame.NO_ROW, row -> {
      hold(outputKeys.of(row, pass), row, pass);
      rows.accept(row);
    });
  }

  @Override
  public Delta change(Pass pass) {
    Set<Key> touched = new LinkedHashSet<>();
    input.change(pass).forEach((row, weight) -> touched.add(inputKeys.of(row.values, pass)));
    Delta delta = new Delta(shape, pass);
    if (touched.isEmpty()) {
      return delta;
    }
    for (Key key : touched) {
      @Nullable Object[] old = held(pass).remove(key);
      if (old != null) {
        pass.memory.change(-shape.heldBytesOf(old));
        delta.add(old, -1);
      }
    }
    someGroups.run(pass, touched, row -> {
      Key key = outputKeys.of(row, pass);
      if (touched.contains(key)) {
        hold(key, row, pass);
        delta.add(row, 1);
      }
    });
    return delta;
  }

  @Override
  public Outline outline() {
    return Outline.of("Aggregate", List.of(input), "Changed Groups: read from " + someGroups);
  }

  private void hold(Key key, @Nullable Object[] row, Pass pass) {
    pass.memory.change(shape.heldBytesOf(row));
    held(pass).put(key, row);
  }

  private Map<Key, @Nullable Object[]> held(Pass pass) {
    return pass.memory.stateOf(this, HashMap::new);
  }
}
