package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import java.util.function.BiConsumer;

/** A step that works on each row by itself, and so can do that wherever the rows are read. */
abstract class PipeOperator implements Operator {
  private final Operator input;
  private final boolean suitsWorkers;

  PipeOperator(Plan.Unary step, StepCompiler compiler) {
    input = compiler.compile(step.input());
    suitsWorkers = Plans.suitWorkers(step.expressions());
  }

  abstract RowStream pipe(RowStream rows, Frame frame);

  /** How many rows it needs for those that its reader does. */
  Demand needed(Demand demand) {
    return demand;
  }

  @Override
  public final RowStream open(Frame frame, Demand demand) {
    return pipe(input.open(frame, needed(demand)), frame);
  }

  @Override
  public final void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
    input.read(frame, suitsWorkers, (rows, part) -> reader.accept(pipe(rows, part), part));
  }
}
