package dev.belfry.sql.executor.rules;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bind.RuleBinder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored expression, compiled for the rows of its table. It decodes only what it reads. */
public final class RowFormula {
  /** One value that it reads: a column, or with a negative position the whole row. */
  private record Input(boolean isOld, int position) {}

  private final RowType rowType;
  private final List<Input> inputs = new ArrayList<>();
  private final Evaluator evaluator;
  private final SqlType type;

  /** {@code rows} is one row, or the old and the new. */
  private RowFormula(BoundExpression bound, RowType rowType, List<RuleBinder.RowVariables> rows) {
    List<Variable> layout = List.copyOf(Expressions.variablesOf(bound));
    for (Variable variable : layout) {
      RuleBinder.RowVariables first = rows.get(0);
      boolean isOld =
          rows.size() > 1 && (first.whole().equals(variable) || first.columns().contains(variable));
      inputs.add(
          new Input(isOld, rows.get(isOld ? 0 : rows.size() - 1).columns().indexOf(variable)));
    }
    this.rowType = rowType;
    this.evaluator = new ExpressionCompiler(layout).compile(bound);
    this.type = bound.type();
  }

  public static RowFormula condition(StoredExpression stored, RowType rowType, Binder binder) {
    return conditionOn(List.of(rowType.name()), stored, rowType, binder);
  }

  static RowFormula triggerCondition(StoredExpression stored, RowType rowType, Binder binder) {
    return conditionOn(List.of("old", "new"), stored, rowType, binder);
  }

  public static RowFormula valueFor(
      Column<?> column, StoredExpression stored, RowType rowType, Binder binder) {
    RuleBinder rules = new RuleBinder(binder);
    List<RuleBinder.RowVariables> rows = List.of(rules.declare(rowType.name(), rowType));
    return new RowFormula(
        binder.storedExpression(
            stored, written -> rules.valueFor(column, written, "a column's expression")),
        rowType,
        rows);
  }

  private static RowFormula conditionOn(
      List<String> aliases, StoredExpression stored, RowType rowType, Binder binder) {
    RuleBinder rules = new RuleBinder(binder);
    List<RuleBinder.RowVariables> rows =
        Expressions.map(aliases, alias -> rules.declare(alias, rowType));
    return new RowFormula(
        binder.storedExpression(stored, written -> rules.condition(written, "a condition")),
        rowType,
        rows);
  }

  /** It takes the place of the frame's row at hand. */
  public @Nullable Object evaluate(@Nullable Row before, @Nullable Row row, Frame frame) {
    @Nullable Object[] values = new Object[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      Input input = inputs.get(i);
      Row source = input.isOld ? before : row;
      values[i] = input.position < 0 || source == null
          ? RowValues.of(source, rowType)
          : rowType.fields().get(input.position).type().fromEngine(source.get(input.position));
    }
    return evaluator.evaluate(frame.at(values, 0));
  }

  boolean readsAny(BitSet positions) {
    return inputs.stream().anyMatch(input -> input.position >= 0 && positions.get(input.position));
  }

  /** Its value as a column stores it. */
  public @Nullable Object stored(Column<?> column, Row row, Frame frame) {
    return type.toStored(evaluate(null, row, frame), column);
  }
}
