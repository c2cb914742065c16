package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowSet;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Passes on each row that is the first with its keys. */
public final class DistinctOperator implements Operator {
  private final Operator input;
  private final Evaluator[] keys;
  private final List<SqlType> types;
  private final boolean isSorted;

  public DistinctOperator(Distinct step, StepCompiler compiler) {
    input = compiler.compile(step.input());
    keys = compiler.expressions(step.outputs()).compileAll(step.keys());
    types = Expressions.typesOf(step.keys());
    isSorted = step.isSorted();
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Predicate<@Nullable Object[]> isFirst =
        isSorted ? new KeyChanges(types) : new RowSet(types, frame)::add;
    return input
        .open(frame, demand.roughly())
        .keeping(row -> isFirst.test(Evaluator.evaluateAll(keys, row)), false, frame);
  }
}
