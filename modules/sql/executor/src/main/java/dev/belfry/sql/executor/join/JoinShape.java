package dev.belfry.sql.executor.join;

import com.google.common.collect.Lists;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.HashTable;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a join finds its keys and values. A right row, as a join holds it, is its keys and then
 * those of its values that are read.
 */
final class JoinShape {
  final JoinKind kind;
  final int leftWidth;
  final Evaluator[] leftKeys;
  final RowKeys keys;
  final List<SqlType> heldTypes;

  /** It reads a left row followed by a held one. */
  final @Nullable Evaluator condition;

  private final Evaluator[] held;

  /** For each output its place in the left row, or the complement of that in the held one. */
  private final int[] sources;

  JoinShape(Join join, StepCompiler compiler) {
    List<Variable> left = join.left().outputs();
    Set<Variable> read = Expressions.variablesOf(join.condition());
    read.addAll(join.outputs());
    List<BoundExpression> rightKeys = Expressions.map(join.keys(), Join.Key::right);
    List<BoundExpression> values = new ArrayList<>(rightKeys);
    join.right().outputs().stream()
        .filter(one -> read.contains(one) && !rightKeys.contains(one))
        .forEach(values::add);

    kind = join.kind();
    leftWidth = left.size();
    leftKeys = compiler.expressions(left).compileAll(Lists.transform(join.keys(), Join.Key::left));
    keys = new RowKeys(Expressions.typesOf(rightKeys));
    held = compiler.expressions(join.right().outputs()).compileAll(values);
    heldTypes = Expressions.typesOf(values);
    sources = join.outputs().stream()
        .mapToInt(one -> left.contains(one) ? left.indexOf(one) : ~values.indexOf(one))
        .toArray();
    List<Variable> both = Expressions.concat(
        left,
        Expressions.map(
            values,
            value -> value instanceof Variable variable
                ? variable
                : new Variable(-1, "", "key", value.type(), value.modifier())));
    condition =
        join.condition() == null ? null : compiler.expressions(both).compile(join.condition());
  }

  int width() {
    return sources.length;
  }

  /** The right row at hand, as it is held. */
  @Nullable
  Object[] hold(Frame frame) {
    return Evaluator.evaluateAll(held, frame);
  }

  /** Holds all of some right rows that can be of use. */
  void addAll(RowStream rows, Frame frame, HashTable.Builder table) {
    List<@Nullable Object[]> some = new ArrayList<>();
    for (Batch batch = rows.next(Batch.MAX_ROWS);
        batch != null;
        batch = rows.next(Batch.MAX_ROWS)) {
      for (int row = 0; row < batch.size(); row++) {
        @Nullable Object[] values = hold(batch.focus(row, frame));
        if (kind.keepsUnmatchedRight() || !keys.hasNull(values)) {
          some.add(values);
        }
      }
      synchronized (table) {
        some.forEach(table::add);
      }
      some.clear();
    }
  }

  /** Adds a joined row to a batch. A side that is missing gives NULLs. */
  void emit(
      Batch out,
      @Nullable Object @Nullable [] left,
      int leftOffset,
      @Nullable Object @Nullable [] right) {
    int offset = out.add();
    @Nullable Object[] values = out.values();
    for (int i = 0; i < sources.length; i++) {
      int source = sources[i];
      if (source >= 0) {
        values[offset + i] = left == null ? null : left[leftOffset + source];
      } else {
        values[offset + i] = right == null ? null : right[~source];
      }
    }
  }
}
