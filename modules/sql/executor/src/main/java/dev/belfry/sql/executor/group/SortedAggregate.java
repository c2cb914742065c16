package dev.belfry.sql.executor.group;

import static dev.belfry.sql.spi.type.Types.INT4;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.HashedRow;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.executor.spill.RowSorter;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that gets its rows only at the end, from one sort for all the groups. That serves
 * DISTINCT and ORDER BY, and lets a state that grows exist for just one group at a time.
 *
 * <p>A sorted row is its group's number, its keys of the order, its arguments, and the direct ones.
 */
final class SortedAggregate {
  private final Accumulator accumulator;
  private final boolean distinct;
  private final Evaluator[] orderKeys;
  private final Evaluator[] direct;
  private final List<SqlType> types;
  private final RowOrder order;
  private final int firstArgument;
  private final int firstDirect;

  SortedAggregate(AggregateCall call, Accumulator accumulator, ExpressionCompiler expressions) {
    List<BoundExpression> operands = call.call().operands();
    List<OrderKey> keys = new ArrayList<>(List.of(OrderKey.ascending(Constant.of(INT4, 0))));
    keys.addAll(call.order());
    firstArgument = keys.size();
    operands.stream()
        .skip(call.body().directArguments())
        .map(OrderKey::ascending)
        .forEach(keys::add);
    firstDirect = keys.size();

    this.accumulator = accumulator;
    distinct = call.distinct();
    orderKeys = expressions.compileAll(OrderKey.expressionsOf(call.order()));
    direct = expressions.compileAll(call.directArguments());
    types = Expressions.typesOf(
        Expressions.concat(OrderKey.expressionsOf(keys), call.directArguments()));
    int sorted = distinct ? firstDirect : firstArgument;
    order = new RowOrder(keys.subList(0, sorted), IntStream.range(0, sorted).toArray());
  }

  static boolean isNeededFor(AggregateCall call, boolean isMixed) {
    return call.distinct() || !call.order().isEmpty() || (isMixed && call.body().merge() == null);
  }

  boolean isOfDistinctValues() {
    return distinct;
  }

  /** The rows of the groups of one table. */
  final class Rows {
    /** Spares the sort most repeats, where there are few values. */
    private static final int MAX_RECENT = 1 << 14;

    private final RowSorter sorter;
    private final WorkMemory memory;
    private final @Nullable RowKeys keys;
    private final Set<HashedRow> recent = new HashSet<>();
    private @Nullable RowSource sorted;
    private @Nullable Object @Nullable [] ahead;

    Rows(Frame owner) {
      sorter = new RowSorter(types, order, Long.MAX_VALUE, owner);
      memory = new WorkMemory("an aggregate", owner);
      keys = distinct ? new RowKeys(types.subList(0, firstDirect)) : null;
    }

    /** Adds the row at hand. */
    void add(int group, Frame frame) {
      @Nullable Object[] arguments = accumulator.argumentsOf(frame);
      if (arguments == null) {
        return;
      }
      @Nullable Object[] row = new Object[types.size()];
      row[0] = group;
      System.arraycopy(arguments, 0, row, firstArgument, arguments.length);
      System.arraycopy(Evaluator.evaluateAll(orderKeys, frame), 0, row, 1, orderKeys.length);
      System.arraycopy(Evaluator.evaluateAll(direct, frame), 0, row, firstDirect, direct.length);
      if (keys == null || !isRecent(new HashedRow(keys, row))) {
        sorter.add(row);
      }
    }

    /** Call it for each group in turn. */
    @Nullable
    Object result(int group, Frame frame) {
      if (sorted == null) {
        recent.clear();
        sorted = sorter.finish();
        ahead = sorted.next();
      }
      memory.resize(0);
      Object state = accumulator.start(frame);
      @Nullable Object[] last = null;
      for (; ahead != null && Objects.equals(ahead[0], group); ahead = sorted.next()) {
        frame.checkStatement();
        frame.leaveRow();
        memory.take(feed(state, ahead, last, frame));
        last = ahead;
      }
      if (accumulator.body.kind() != SqlAggregate.Kind.ORDERED_SET) {
        return accumulator.result(state, frame);
      }
      return last == null
          ? null
          : accumulator.result(state, Arrays.copyOfRange(last, firstDirect, last.length), frame);
    }

    private boolean isRecent(HashedRow row) {
      if (recent.contains(row)) {
        return true;
      }
      if (recent.size() < MAX_RECENT
          && memory.tryTake(WorkMemory.sizeOf(row.values(), types) + HashedRow.BYTES)) {
        recent.add(row);
      }
      return false;
    }
  }

  private long feed(
      Object state, @Nullable Object[] row, @Nullable Object @Nullable [] last, Frame frame) {
    if (accumulator.body.kind() == SqlAggregate.Kind.HYPOTHETICAL) {
      @Nullable Object[] hypothetical = row.clone();
      System.arraycopy(row, firstDirect, hypothetical, 1, direct.length);
      Object[] place = {
        order.compare(row, hypothetical), last == null || order.compare(last, row) != 0
      };
      return accumulator.add(state, place, frame);
    }
    return distinct && last != null && order.compare(last, row) == 0
        ? 0
        : accumulator.add(state, Arrays.copyOfRange(row, firstArgument, firstDirect), frame);
  }
}
