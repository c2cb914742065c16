package dev.belfry.sql.executor.operator;

import com.google.common.collect.Iterators;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan.Aggregation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Groups rows in memory, and computes each group's aggregates. */
final class AggregationOperator implements Operator {
  private final Operator input;
  private final Evaluator[] keys;
  private final List<SqlType> keyTypes;
  private final RowOrder keyOrder;
  private final List<Accumulator> accumulators;

  AggregationOperator(Operator input, Aggregation step, ExpressionCompiler expressions) {
    List<BoundExpression> grouped = Output.expressionsOf(step.keys());
    this.input = input;
    keys = expressions.compileAll(grouped);
    keyTypes = Expressions.typesOf(grouped);
    keyOrder = RowOrder.grouping(grouped);
    accumulators = step.aggregates().stream()
        .map(one -> new Accumulator((AggregateCall) one.expression(), expressions))
        .toList();
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    WorkMemory memory = WorkMemory.of("grouping", frame);
    Map<@Nullable Object[], Object[]> groups = new TreeMap<>(keyOrder);
    @Nullable Object[] key = new Object[keys.length];
    if (keys.length == 0) {
      groups.put(key, start(frame));
    }
    for (RowCursor rows = new RowCursor(input, frame, Demand.ALL); rows.next(); ) {
      for (int i = 0; i < key.length; i++) {
        key[i] = keys[i].evaluate(frame);
      }
      Object[] states = groups.get(key);
      if (states == null) {
        memory.take(WorkMemory.sizeOf(key, keyTypes)
            + (long) Accumulator.STATE_BYTES * accumulators.size());
        states = start(frame);
        groups.put(key.clone(), states);
      }
      for (int i = 0; i < states.length; i++) {
        accumulators.get(i).add(states[i], frame, memory);
      }
    }
    return RowStream.of(
        Iterators.transform(
            groups.entrySet().iterator(), group -> rowOf(group.getKey(), group.getValue(), frame)),
        keys.length + accumulators.size());
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return Operator.above(
        keys.length == 0 ? "Aggregate" : "Group", input.explain(frame, Demand.ALL, analyze));
  }

  private Object[] start(Frame frame) {
    return accumulators.stream().map(accumulator -> accumulator.start(frame)).toArray();
  }

  private @Nullable Object[] rowOf(@Nullable Object[] key, Object[] states, Frame frame) {
    @Nullable Object[] row = Arrays.copyOf(key, key.length + states.length);
    for (int i = 0; i < states.length; i++) {
      row[key.length + i] = accumulators.get(i).result(states[i], frame);
    }
    return row;
  }
}
