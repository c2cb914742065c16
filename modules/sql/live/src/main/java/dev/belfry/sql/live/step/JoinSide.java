package dev.belfry.sql.live.step;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One input of a join, whose present rows it finds by their keys: in the tables, or in memory. */
final class JoinSide {

  /** A row, and how many times it counts. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Match(@Nullable Object[] row, long weight) {}

  /** The map of one key's rows, and its entry. */
  private static final int KEY_BYTES = 256;

  final Step step;
  final Key.Reader keys;

  private final RowShape shape;

  /** Null if the rows are held. */
  private final @Nullable Lookup lookup;

  /** {@code stored} is the step's logical plan, if that can be read again. */
  JoinSide(Step step, @Nullable Plan stored, List<BoundExpression> keys, SubPlans plans) {
    this.step = step;
    this.keys = new Key.Reader(keys, step.layout());
    this.shape = new RowShape(step.layout());
    this.lookup =
        stored == null ? null : new Lookup(plans, stored, keys, false, rows -> rows, step.layout());
  }

  boolean isHeld() {
    return lookup == null;
  }

  void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    step.load(pass, row -> {
      if (isHeld()) {
        hold(shape.tuple(row), 1, pass);
      }
      rows.accept(row);
    });
  }

  /** The step's delta by keys. From now on {@link #find} gives the rows after it. */
  Map<Key, List<Match>> change(Pass pass) {
    Map<Key, List<Match>> byKey = new LinkedHashMap<>(4);
    step.change(pass).forEach((row, weight) -> {
      add(byKey, keys.of(row.values, pass), new Match(row.values, weight));
      if (isHeld()) {
        hold(row, weight, pass);
      }
    });
    return byKey;
  }

  /** The present rows of those of some keys that have any. One with a NULL has none. */
  Map<Key, List<Match>> find(Set<Key> keysToMatch, Pass pass) {
    Set<Key> wanted = new HashSet<>(keysToMatch);
    wanted.removeIf(Key::hasNull);
    Map<Key, List<Match>> found = new HashMap<>();
    if (lookup == null) {
      for (Key key : wanted) {
        held(pass)
            .getOrDefault(key, Map.of())
            .forEach((row, count) -> add(found, key, new Match(row.values, count)));
      }
    } else if (!wanted.isEmpty()) {
      lookup.run(pass, wanted, row -> {
        Key key = keys.of(row, pass);
        if (wanted.contains(key)) {
          pass.borrow(shape.bytesOf(row));
          add(found, key, new Match(row, 1));
        }
      });
    }
    return found;
  }

  @Override
  public String toString() {
    return lookup == null ? "held in memory" : "read from " + lookup;
  }

  static void add(Map<Key, List<Match>> byKey, Key key, Match match) {
    byKey.computeIfAbsent(key, absent -> new ArrayList<>(1)).add(match);
  }

  private void hold(Tuple row, long weight, Pass pass) {
    Key key = keys.of(row.values, pass);
    Map<Key, Map<Tuple, Long>> held = held(pass);
    int keysBefore = held.size();
    Map<Tuple, Long> rows = held.computeIfAbsent(key, absent -> new HashMap<>(2));
    int rowsBefore = rows.size();
    rows.merge(row, weight, Delta::sum);
    if (rows.isEmpty()) {
      held.remove(key);
    }
    pass.memory.change((rows.size() - rowsBefore) * shape.heldBytesOf(row.values)
        + (long) (held.size() - keysBefore) * KEY_BYTES);
  }

  private Map<Key, Map<Tuple, Long>> held(Pass pass) {
    return pass.memory.stateOf(this, HashMap::new);
  }
}
