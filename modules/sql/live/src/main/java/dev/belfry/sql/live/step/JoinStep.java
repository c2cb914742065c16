package dev.belfry.sql.live.step;

import com.google.common.collect.Sets;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.live.step.JoinSide.Match;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An inner, left, semi- or anti-join. Its delta is what the left rows that have changed make with
 * the right rows as they were, and what the present left rows make of the right side's change.
 */
final class JoinStep implements Step {

  /** So many left rows of a load are joined at a time. */
  private static final int LOAD_BATCH_ROWS = 1 << 14;

  private final JoinKind kind;
  private final JoinSide left;
  private final JoinSide right;
  private final List<Variable> layout;
  private final RowShape shape;
  private final int leftWidth;
  private final int pairWidth;

  /** All of it, the equalities included, on a left row followed by a right one. */
  private final Evaluator condition;

  /** The place in such a pair of each output. */
  private final int[] outputs;

  JoinStep(Join join, JoinSide left, JoinSide right) {
    List<Variable> pair = Expressions.concat(left.step.layout(), right.step.layout());
    this.kind = join.kind();
    this.left = left;
    this.right = right;
    this.layout = join.outputs().stream().filter(pair::contains).toList();
    this.shape = new RowShape(layout);
    this.leftWidth = left.step.layout().size();
    this.pairWidth = pair.size();
    this.condition = new ExpressionCompiler(pair).condition(join.condition());
    this.outputs = layout.stream().mapToInt(pair::indexOf).toArray();
  }

  @Override
  public List<Variable> layout() {
    return layout;
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    if (right.isHeld()) {
      right.load(pass, row -> {});
    }
    Pairing pairing = new Pairing(pass, (row, weight) -> {
      for (long i = 0; i < weight; i++) {
        rows.accept(row);
      }
    });
    List<@Nullable Object[]> batch = new ArrayList<>();
    left.load(pass, row -> {
      batch.add(row);
      if (batch.size() == LOAD_BATCH_ROWS) {
        joinAndClear(batch, pairing, pass);
      }
    });
    joinAndClear(batch, pairing, pass);
  }

  @Override
  public Delta change(Pass pass) {
    Map<Key, List<Match>> leftChange = left.change(pass);
    Map<Key, List<Match>> rightChange = right.change(pass);
    rightChange.keySet().removeIf(Key::hasNull);
    Delta delta = new Delta(shape, pass);
    if (leftChange.isEmpty() && rightChange.isEmpty()) {
      return delta;
    }
    Map<Key, List<Match>> lefts = left.find(rightChange.keySet(), pass);
    Map<Key, List<Match>> rights = right.find(
        kind == JoinKind.INNER
            ? leftChange.keySet()
            : Sets.union(leftChange.keySet(), lefts.keySet()),
        pass);
    Pairing pairing = new Pairing(pass, delta::add);
    leftChange.forEach((key, rows) ->
        rows.forEach(row -> pairing.withEarlier(row, at(rights, key), at(rightChange, key))));
    lefts.forEach((key, rows) ->
        rows.forEach(row -> pairing.withChange(row, at(rights, key), at(rightChange, key))));
    return delta;
  }

  @Override
  public Outline outline() {
    String name = switch (kind) {
      case LEFT -> "Left Join";
      case SEMI -> "Semi Join";
      case ANTI -> "Anti Join";
      default -> "Join";
    };
    return Outline.of(
        name, List.of(left.step, right.step), "Left Rows: " + left, "Right Rows: " + right);
  }

  private void joinAndClear(List<@Nullable Object[]> batch, Pairing pairing, Pass pass) {
    List<Key> keys = Expressions.map(batch, row -> left.keys.of(row, pass));
    Map<Key, List<Match>> rights = right.find(new HashSet<>(keys), pass);
    for (int i = 0; i < batch.size(); i++) {
      pairing.withEarlier(new Match(batch.get(i), 1), at(rights, keys.get(i)), List.of());
    }
    batch.clear();
  }

  private static List<Match> at(Map<Key, List<Match>> rows, Key key) {
    return rows.getOrDefault(key, List.of());
  }

  /** Joins one left row at a time with the right rows of its key. */
  private final class Pairing {

    private final Pass pass;
    private final ObjLongConsumer<@Nullable Object[]> results;
    private final @Nullable Object[] pair = new Object[pairWidth];

    Pairing(Pass pass, ObjLongConsumer<@Nullable Object[]> results) {
      this.pass = pass;
      this.results = results;
    }

    /** Gives what the row makes with the right rows as they were before their change. */
    void withEarlier(Match row, List<Match> present, List<Match> change) {
      System.arraycopy(row.row(), 0, pair, 0, leftWidth);
      long gained = pairUp(change, -row.weight());
      long matches = kind.givesPairs() ? pairUp(present, row.weight()) : count(present, gained);
      giveAlone(matches > gained, row.weight());
    }

    /** Gives how that change alters what the row makes. */
    void withChange(Match row, List<Match> present, List<Match> change) {
      System.arraycopy(row.row(), 0, pair, 0, leftWidth);
      long gained = pairUp(change, row.weight());
      if (gained != 0 && kind != JoinKind.INNER) {
        long matches = count(present, Math.max(0, gained));
        if ((matches > 0) != (matches > gained)) {
          giveAlone(matches > gained, -row.weight());
          giveAlone(matches > 0, row.weight());
        }
      }
    }

    /** Returns the sum of the matching rows' weights. */
    private long pairUp(List<Match> others, long weight) {
      long matches = 0;
      for (Match other : others) {
        if (matches(other)) {
          matches += other.weight();
          if (kind.givesPairs()) {
            give(Math.multiplyExact(weight, other.weight()));
          }
        }
      }
      return matches;
    }

    /** It stops once there are more than enough. */
    private long count(List<Match> others, long enough) {
      long matches = 0;
      for (int i = 0; i < others.size() && matches <= enough; i++) {
        matches += matches(others.get(i)) ? others.get(i).weight() : 0;
      }
      return matches;
    }

    private boolean matches(Match other) {
      System.arraycopy(other.row(), 0, pair, leftWidth, pairWidth - leftWidth);
      return condition.isTrue(pass.at(pair));
    }

    /** Gives the left row without a right one, if this kind of join does. */
    private void giveAlone(boolean isMatched, long weight) {
      if (isMatched ? kind == JoinKind.SEMI : kind.keepsUnmatchedLeft()) {
        Arrays.fill(pair, leftWidth, pairWidth, null);
        give(weight);
      }
    }

    private void give(long weight) {
      @Nullable Object[] row = new Object[outputs.length];
      for (int i = 0; i < row.length; i++) {
        row[i] = pair[outputs[i]];
      }
      results.accept(row, weight);
    }
  }
}
