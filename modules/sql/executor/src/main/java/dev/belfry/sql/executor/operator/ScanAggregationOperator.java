package dev.belfry.sql.executor.operator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.api.Group;
import dev.belfry.api.Scan;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan.ScanAggregation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has the engine group and aggregate inside a scan's workers. */
final class ScanAggregationOperator implements Operator {
  private final ScanAggregation step;
  private final IndexChoice choice;
  private final List<IndexChoice> firstRows;
  private final List<Column<?>> keys;
  private final List<Aggregate<?>> aggregates;
  private final List<SqlType> types;

  ScanAggregationOperator(ScanAggregation step) {
    TableSource table = step.input().scan().table();
    this.step = step;
    choice = new IndexChoice(step.input());
    firstRows = step.firstRows().stream().map(IndexChoice::new).toList();
    keys = step.keys().stream()
        .<Column<?>>map(key -> columnOf(key.expression(), table))
        .toList();
    aggregates = step.aggregates().stream()
        .<Aggregate<?>>map(one -> engineAggregate((AggregateCall) one.expression(), table))
        .toList();
    types = Expressions.typesOf(step.outputs());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    List<Scan> firsts = scansOfFirstRows(frame);
    if (!firsts.isEmpty()) {
      @Nullable Object[] row = new Object[firsts.size()];
      Arrays.setAll(row, i -> frame.transaction().aggregate(firsts.get(i), aggregates.get(i)));
      return RowStream.of(Iterators.<@Nullable Object[]>singletonIterator(row), row.length);
    }
    List<Group> groups =
        frame.transaction().group(choice.choose(frame, Long.MAX_VALUE).scan(), keys, aggregates);
    WorkMemory memory = WorkMemory.unlimited("grouping", frame);
    groups.forEach(group -> memory.take(WorkMemory.sizeOf(group.values().toArray(), types)));
    return RowStream.of(
        Iterators.transform(groups.iterator(), group -> group.values().toArray()), types.size());
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    List<Scan> firsts = scansOfFirstRows(frame);
    if (!firsts.isEmpty()) {
      return List.of(firsts.stream()
          .map(scan -> scan.index().name())
          .distinct()
          .collect(joining(", ", "Aggregate of the first row using ", "")));
    }
    return Operator.above(
        (keys.isEmpty() ? "Aggregate" : "Group") + " inside the scan",
        new IndexScanOperator(step.input()).explain(frame, Demand.ALL, analyze));
  }

  /** None unless the cheapest way to each minimum or maximum is an index in its order. */
  private List<Scan> scansOfFirstRows(Frame frame) {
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
