package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an aggregation computes, compiled. */
final class Grouping {
  final List<SqlType> inputTypes;
  final Evaluator[] keys;
  final List<SqlType> keyTypes;
  final RowKeys keyOrder;
  final Accumulator[] accumulators;

  /** Beside each accumulator; null for one that takes its rows as they come. */
  final @Nullable SortedAggregate[] sorted;

  Grouping(Aggregation step, ExpressionCompiler expressions) {
    inputTypes = Expressions.typesOf(expressions.layout());
    keys = expressions.compileAll(Output.expressionsOf(step.keys()));
    keyTypes = Expressions.typesOf(Output.expressionsOf(step.keys()));
    keyOrder = new RowKeys(keyTypes);
    accumulators = new Accumulator[step.aggregates().size()];
    sorted = new SortedAggregate[accumulators.length];
    for (int i = 0; i < accumulators.length; i++) {
      AggregateCall call = (AggregateCall) step.aggregates().get(i).expression();
      accumulators[i] = new Accumulator(call, expressions);
      if (SortedAggregate.isNeededFor(call, keys.length > 0)) {
        sorted[i] = new SortedAggregate(call, accumulators[i], expressions);
      }
    }
  }

  /** Whether no result tells in which order the rows have come. */
  boolean ignoresOrder() {
    return IntStream.range(0, sorted.length)
        .allMatch(i -> sorted[i] == null
            ? accumulators[i].body.merge() != null
            : sorted[i].isOfDistinctValues());
  }

  /** Whether the groups of several workers can be made one. */
  boolean merges() {
    return Arrays.stream(sorted).allMatch(Objects::isNull)
        && Arrays.stream(accumulators).allMatch(one -> one.body.merge() != null);
  }
}
