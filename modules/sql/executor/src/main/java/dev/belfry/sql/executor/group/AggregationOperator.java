package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Groups rows and computes each group's aggregates, in a scan's workers where it can. */
public final class AggregationOperator implements Operator {
  private final Operator input;
  private final Grouping grouping;
  private final List<SqlType> types;
  private final List<Integer> emptySets;
  private final boolean suitsWorkers;

  /** Whether workers take turns at one table, since their groups could not be merged. */
  private final boolean sharesTable;

  public AggregationOperator(Aggregation step, StepCompiler compiler) {
    input = compiler.compile(step.input());
    grouping = new Grouping(
        step, !step.keys().isEmpty(), compiler.expressions(step.input().outputs()));
    types = Expressions.typesOf(step.outputs());
    emptySets = step.emptySets();
    suitsWorkers = grouping.ignoresOrder() && Plans.suitWorkers(step.expressions());
    sharesTable = !grouping.merges();
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    List<GroupTable> tables = new ArrayList<>(2);
    Queue<GroupTable> idle = new ArrayDeque<>(2); // There may be many more parts than workers.
    input.read(frame, suitsWorkers, (rows, part) -> {
      GroupTable table;
      synchronized (tables) {
        if (tables.isEmpty() || (!sharesTable && idle.isEmpty())) {
          tables.add(newTable(frame, part));
        }
        table = idle.isEmpty() ? Expressions.last(tables) : idle.remove();
      }
      table.addAll(rows, part);
      synchronized (tables) {
        idle.add(table);
      }
    });
    GroupTable all = tables.get(0);
    if (tables.size() > 1) {
      all.merge(tables.subList(1, tables.size()), frame);
    }
    return RowStream.of(all.results(frame), types, frame);
  }

  private GroupTable newTable(Frame owner, Frame part) {
    GroupTable table = new GroupTable(grouping, owner, 0);
    if (grouping.keys.length == 0) {
      table.ensure(Frame.NO_ROW, part);
    }
    for (int set : emptySets) {
      table.ensure(Arrays.copyOf(new Object[] {set}, grouping.keys.length), part);
    }
    return table;
  }
}
