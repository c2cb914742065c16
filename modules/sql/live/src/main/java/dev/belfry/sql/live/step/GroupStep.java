package dev.belfry.sql.live.step;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Plan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Groups whose aggregates are all running ones. Without any, that is DISTINCT. */
final class GroupStep implements Step {

  /** A group's objects and its entry, and those of one tally. */
  private static final int GROUP_BYTES = 160;

  private static final int TALLY_BYTES = 160;

  private final Step input;
  private final List<Variable> layout;
  private final RowShape shape;
  private final Key.Reader keys;
  private final RowShape keyShape;
  private final boolean keysHaveVariants;
  private final RunningAggregate[] aggregates;

  private final class Group {
    final Key key;
    final Tally[] tallies = new Tally[aggregates.length];
    long rows;

    /** How many rows spell the key in each way, so that it shows a spelling which is there. */
    final @Nullable Map<Tuple, Long> spellings = keysHaveVariants ? new LinkedHashMap<>(2) : null;

    /** The row that it gave last. */
    @Nullable
    Object @Nullable [] given;

    Group(Key key) {
      this.key = key;
      Arrays.setAll(tallies, i -> aggregates[i].start());
    }
  }

  /** {@code stored} is the logical plan of the input, if that can be read again. */
  GroupStep(Aggregation step, Step input, @Nullable Plan stored, SubPlans plans) {
    List<BoundExpression> keyExpressions = Output.expressionsOf(step.keys());
    this.input = input;
    this.layout = step.outputs();
    this.shape = new RowShape(layout);
    this.keys = new Key.Reader(keyExpressions, input.layout());
    this.keyShape = new RowShape(keyExpressions);
    this.keysHaveVariants = keyShape.hasVariants();
    this.aggregates = step.aggregates().stream()
        .map(one -> new RunningAggregate(
            (AggregateCall) one.expression(), input.layout(), stored, keyExpressions, plans))
        .toArray(RunningAggregate[]::new);
  }

  @Override
  public List<Variable> layout() {
    return layout;
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    Map<Key, Group> groups = groups(pass);
    if (keys.expressions.isEmpty()) {
      groupOf(keys.of(Frame.NO_ROW, pass), groups, pass);
    }
    input.load(pass, row -> add(row, 1, groups, pass));
    for (Group group : groups.values()) {
      rows.accept(requireNonNull(give(group, pass)));
    }
  }

  @Override
  public Delta change(Pass pass) {
    Map<Key, Group> groups = groups(pass);
    Set<Group> touched = new LinkedHashSet<>();
    input.change(pass).forEach((row, weight) -> touched.add(add(row.values, weight, groups, pass)));
    Delta delta = new Delta(shape, pass);
    for (Group group : touched) {
      delta.replace(group.given, give(group, pass));
      if (group.given == null) {
        groups.remove(group.key);
        Arrays.stream(group.tallies).forEach(tally -> tally.release(pass));
        pass.memory.change(-bytesOf(group.key));
      }
    }
    return delta;
  }

  @Override
  public Outline outline() {
    return Outline.of(aggregates.length == 0 ? "Distinct" : "Running Aggregate", List.of(input));
  }

  private Group add(@Nullable Object[] row, long weight, Map<Key, Group> groups, Pass pass) {
    Key key = keys.of(row, pass);
    Group group = groupOf(key, groups, pass);
    group.rows += weight;
    Map<Tuple, Long> spellings = group.spellings;
    if (spellings != null) {
      int before = spellings.size();
      spellings.merge(keyShape.tuple(key.values), weight, Delta::sum);
      if (spellings.size() != before) {
        pass.memory.change((spellings.size() - before) * keyShape.heldBytesOf(key.values));
      }
    }
    for (int i = 0; i < aggregates.length; i++) {
      aggregates[i].add(group.tallies[i], row, weight, pass);
    }
    return group;
  }

  private Group groupOf(Key key, Map<Key, Group> groups, Pass pass) {
    Group group = groups.get(key);
    if (group == null) {
      pass.memory.change(bytesOf(key));
      group = new Group(key);
      groups.put(key, group);
    }
    return group;
  }

  /** Makes its row as it is now; null if it has gone. The one group without a key always stays. */
  private @Nullable Object @Nullable [] give(Group group, Pass pass) {
    @Nullable Object[] before = group.given;
    @Nullable Object[] row = null;
    int keyCount = keys.expressions.size();
    if (group.rows > 0 || keyCount == 0) {
      Map<Tuple, Long> spellings = group.spellings;
      row = Arrays.copyOf(
          spellings == null ? group.key.values : spellings.keySet().iterator().next().values,
          layout.size());
      for (int i = 0; i < aggregates.length; i++) {
        row[keyCount + i] = group.tallies[i].result(group.key, pass);
      }
    }
    group.given = row;
    pass.memory.change(
        (row == null ? 0 : shape.bytesOf(row)) - (before == null ? 0 : shape.bytesOf(before)));
    return row;
  }

  private long bytesOf(Key key) {
    return GROUP_BYTES + (long) TALLY_BYTES * aggregates.length + keyShape.bytesOf(key.values);
  }

  private Map<Key, Group> groups(Pass pass) {
    return pass.memory.stateOf(this, LinkedHashMap::new);
  }
}
