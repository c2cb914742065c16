package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan.Distinct;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Passes on each row that is the first with its values. */
final class DistinctOperator implements Operator {
  private final Operator input;
  private final Evaluator[] keys;
  private final List<SqlType> types;
  private final RowOrder order;

  DistinctOperator(Operator input, Distinct step, ExpressionCompiler expressions) {
    this.input = input;
    keys = expressions.compileAll(step.keys());
    types = Expressions.typesOf(step.keys());
    order = RowOrder.grouping(step.keys());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    WorkMemory memory = WorkMemory.of("DISTINCT", frame);
    Set<@Nullable Object[]> seen = new TreeSet<>(order);
    Evaluator isFirst = row -> {
      @Nullable Object[] values = Evaluator.evaluateAll(keys, row);
      boolean fresh = seen.add(values);
      memory.take(fresh ? WorkMemory.sizeOf(values, types) : 0);
      return fresh;
    };
    return RowFilter.keeping(isFirst, false, input.open(frame, Demand.ALL), frame);
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return Operator.above("Unique", input.explain(frame, Demand.ALL, analyze));
  }
}
