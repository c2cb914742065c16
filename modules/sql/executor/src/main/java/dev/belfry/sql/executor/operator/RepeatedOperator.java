package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.plan.Repeated;
import java.util.concurrent.atomic.AtomicInteger;

/** Changes to the way that needs preparing, once a step has been started often enough. */
public final class RepeatedOperator implements Operator {
  /** Building a hash table costs about as much as this many scans. */
  private static final int DIRECT_RUNS = 3;

  private final Operator first;
  private final Operator later;

  public RepeatedOperator(Repeated step, StepCompiler compiler) {
    first = compiler.compile(step.first());
    later = compiler.compileRepeated(step.later());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    AtomicInteger runs = frame.once(this, owner -> new AtomicInteger());
    boolean isEarly = runs.get() < DIRECT_RUNS && runs.incrementAndGet() <= DIRECT_RUNS;
    return (isEarly ? first : later).open(frame, demand);
  }
}
