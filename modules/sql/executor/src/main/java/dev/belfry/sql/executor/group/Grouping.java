package dev.belfry.sql.executor.group;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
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

/**
 * What an aggregation computes, compiled. A group is an array that starts with its keys and its
 * states.
 */
final class Grouping {
  /** For fewer rows, preparing the arrays costs more than it saves. */
  private static final int MIN_BATCH_ROWS = 64;

  final boolean hasSorted;

  /** How many rows to take at once. Effects must come in the order of the rows. */
  final int batchRows;

  final List<SqlType> inputTypes;
  final Evaluator[] keys;
  final List<SqlType> keyTypes;
  final RowKeys keyOrder;
  final Accumulator[] accumulators;

  /** Beside each accumulator; null for one that takes its rows as they come. */
  final @Nullable SortedAggregate[] sorted;

  /** {@code isMixed} says that the rows of different groups may alternate. */
  Grouping(Aggregation step, boolean isMixed, ExpressionCompiler expressions) {
    batchRows = step.expressions().stream().anyMatch(Expressions::isVolatile) ? 1 : Batch.MAX_ROWS;
    inputTypes = Expressions.typesOf(expressions.layout());
    keys = expressions.compileAll(Output.expressionsOf(step.keys()));
    keyTypes = Expressions.typesOf(Output.expressionsOf(step.keys()));
    keyOrder = new RowKeys(keyTypes);
    accumulators = new Accumulator[step.aggregates().size()];
    sorted = new SortedAggregate[accumulators.length];
    for (int i = 0; i < accumulators.length; i++) {
      AggregateCall call = (AggregateCall) step.aggregates().get(i).expression();
      accumulators[i] = new Accumulator(call, expressions);
      if (SortedAggregate.isNeededFor(call, isMixed)) {
        sorted[i] = new SortedAggregate(call, accumulators[i], expressions);
      }
    }
    hasSorted = Arrays.stream(sorted).anyMatch(Objects::nonNull);
  }

  /** Puts the keys of the row at hand into an array. False if it has the very same already. */
  @SuppressWarnings("ReferenceEquality") // only a shortcut
  boolean readKeys(@Nullable Object[] values, Frame frame) {
    boolean isChanged = false;
    for (int i = 0; i < keys.length; i++) {
      Object key = Evaluator.valueOf(keys[i], frame);
      if (key != values[i]) {
        values[i] = key;
        isChanged = true;
      }
    }
    return isChanged;
  }

  /** A group with these keys and fresh states, and room for more. */
  @Nullable
  Object[] start(@Nullable Object[] values, int extra, Frame frame) {
    @Nullable Object[] group = Arrays.copyOf(values, keys.length + sorted.length + extra);
    for (int i = 0; i < sorted.length; i++) {
      group[keys.length + i] = sorted[i] == null ? accumulators[i].start(frame) : null;
    }
    return group;
  }

  /**
   * Adds each row to the states of the group at its number, unless that is null. Returns what the
   * routines have reserved, which stays with the states.
   */
  long addAll(@Nullable Object[] @Nullable [] groups, Batch batch, Frame frame) {
    long bytes = 0;
    for (int i = 0; i < sorted.length; i++) {
      if (sorted[i] != null) {
        continue;
      }
      @Nullable Object[] states = new Object[batch.size()];
      for (int row = 0; row < states.length; row++) {
        @Nullable Object[] group = groups[row];
        states[row] = group == null ? null : group[keys.length + i];
      }
      if (states.length >= MIN_BATCH_ROWS && accumulators[i].takesBatches()) {
        accumulators[i].addAll(states, batch, frame);
      } else {
        for (int row = 0; row < states.length; row++) {
          Object state = states[row];
          bytes += state == null ? 0 : accumulators[i].add(state, batch.focus(row, frame));
        }
      }
    }
    return bytes;
  }

  Object stateIn(@Nullable Object[] group, int aggregate) {
    return requireNonNull(group[keys.length + aggregate]);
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
    return !hasSorted && Arrays.stream(accumulators).allMatch(one -> one.body.merge() != null);
  }
}
