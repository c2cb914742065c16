package dev.belfry.sql.executor.group;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Group;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.IndexChoice;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.ScanAggregation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has the engine group and aggregate plain columns, which it does without decoding a row. */
public final class ScanAggregationOperator implements Operator {
  private static final Set<String> TOO_MANY_GROUPS =
      Set.of(SqlState.LIMIT_EXCEEDED, SqlState.OUT_OF_MEMORY);

  private final IndexChoice choice;
  private final List<IndexChoice> firstRows;
  private final List<Column<?>> keys;
  private final List<Aggregate<?>> aggregates;
  private final List<SqlType> types;

  /** For groups that turn out not to fit in memory. */
  private final @Nullable Operator spilling;

  public ScanAggregationOperator(ScanAggregation step, StepCompiler compiler) {
    TableSource table = step.input().scan().table();
    choice = new IndexChoice(step.input(), compiler);
    firstRows = Expressions.map(step.firstRows(), first -> new IndexChoice(first, compiler));
    keys = Expressions.map(step.keys(), key -> columnOf(key.expression(), table));
    aggregates = Expressions.map(
        step.aggregates(), one -> engineAggregate((AggregateCall) one.expression(), table));
    types = Expressions.typesOf(step.outputs());
    spilling = keys.isEmpty() ? null : new AggregationOperator(step.general(), compiler);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    List<Scan> firsts = scansOfFirstRows(frame);
    if (!firsts.isEmpty()) {
      @Nullable Object[] row = new Object[firsts.size()];
      Arrays.setAll(
          row,
          i -> frame
              .view()
              .group(firsts.get(i), List.of(), List.of(aggregates.get(i)))
              .get(0)
              .values()
              .get(0));
      return RowStream.of(RowSource.of(List.<@Nullable Object[]>of(fromEngine(row))), types, frame);
    }
    Scan scan = choice.choose(frame, Long.MAX_VALUE).scan();
    WorkMemory memory = new WorkMemory("grouping", frame);
    List<@Nullable Object[]> rows;
    try {
      List<Group> groups =
          frame.view().group(frame.isInWorker() ? scan.parallel(1) : scan, keys, aggregates);
      rows = Expressions.map(groups, group -> fromEngine(group.values().toArray()));
      rows.forEach(row -> memory.take(WorkMemory.sizeOf(row, types)));
    } catch (BelfryException e) {
      if (spilling == null || !TOO_MANY_GROUPS.contains(e.code())) {
        throw e;
      }
      memory.resize(0);
      return spilling.open(frame, demand);
    }
    return RowStream.of(RowSource.of(rows), types, frame);
  }

  /** None unless the cheapest way to each minimum or maximum is an index in its order. */
  public List<Scan> scansOfFirstRows(Frame frame) {
    List<Scan> scans = new ArrayList<>(firstRows.size());
    for (int i = 0; i < firstRows.size(); i++) {
      IndexChoice.Chosen chosen = firstRows.get(i).choose(frame, 1);
      if (!chosen.candidate().isOrdered()) {
        return List.of();
      }
      scans.add(chosen
          .scan()
          .where(aggregates.get(i).column().orElseThrow().isNotNull())
          .limit(1));
    }
    return scans;
  }

  private @Nullable Object[] fromEngine(@Nullable Object[] row) {
    Arrays.setAll(row, i -> types.get(i).fromEngine(row[i]));
    return row;
  }

  private static Aggregate<?> engineAggregate(AggregateCall call, TableSource table) {
    if (call.operands().isEmpty()) {
      return Aggregate.count();
    }
    Column<?> column = columnOf(call.operands().get(0), table);
    return switch (requireNonNull(call.body().inScan())) {
      case COUNT -> Aggregate.count(column);
      case SUM -> Aggregate.sum(column);
      case AVG -> Aggregate.avg(column);
      case MIN -> Aggregate.min(column);
      case MAX -> Aggregate.max(column);
    };
  }

  private static Column<?> columnOf(BoundExpression plain, TableSource table) {
    return table.columnOf(Expressions.asVariable(plain).orElseThrow());
  }
}
