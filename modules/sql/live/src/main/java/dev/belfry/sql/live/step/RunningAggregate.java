package dev.belfry.sql.live.step;

import com.google.common.collect.ImmutableSet;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One aggregate of a query that a {@link Tally} can keep current. */
final class RunningAggregate {

  /** A sum of floats depends on the order of its terms, so none can be taken out again. */
  private static final ImmutableSet<SqlType> EXACT =
      ImmutableSet.of(Types.INT2, Types.INT4, Types.INT8, Types.NUMERIC);

  private final Evaluator filter;
  private final Evaluator argument;
  private final Supplier<Tally> start;

  /** {@code stored} is the logical plan of the input, if that can be read again. */
  RunningAggregate(
      AggregateCall call,
      List<Variable> layout,
      @Nullable Plan stored,
      List<BoundExpression> keys,
      SubPlans plans) {
    ExpressionCompiler compiler = new ExpressionCompiler(layout);
    List<BoundExpression> operands = call.call().operands();
    String name = call.call().routine().name();
    this.filter = compiler.condition(call.filter());
    this.argument = operands.isEmpty() ? frame -> true : compiler.compile(operands.get(0));
    ExactTally.Kind sum =
        call.type() == Types.INT8 ? ExactTally.Kind.BIGINT_SUM : ExactTally.Kind.NUMERIC_SUM;
    this.start = switch (name) {
      case "count" -> Tally.Count::new;
      case "sum" -> () -> new ExactTally(sum);
      case "avg" -> () -> new ExactTally(ExactTally.Kind.AVERAGE);
      default -> new Extremes(call, name.equals("max"), stored, keys, plans)::start;
    };
  }

  static boolean suits(AggregateCall call) {
    Routine routine = call.call().routine();
    List<SqlType> types = Expressions.typesOf(call.call().operands());
    if (routine.stored() != null || !call.order().isEmpty() || types.size() > 1) {
      return false;
    }
    return switch (routine.name()) {
      case "count" -> !call.distinct();
      case "sum", "avg" -> !call.distinct() && EXACT.containsAll(types);
      case "min", "max" -> types.size() == 1 && types.get(0).order().isPresent();
      default -> false;
    };
  }

  Tally start() {
    return start.get();
  }

  void add(Tally tally, @Nullable Object[] row, long weight, Pass pass) {
    Frame frame = pass.at(row);
    Object value = filter.isTrue(frame) ? argument.evaluate(frame) : null;
    if (value != null) {
      tally.add(value, weight, pass);
    }
  }
}
