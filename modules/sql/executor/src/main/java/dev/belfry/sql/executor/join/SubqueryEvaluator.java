package dev.belfry.sql.executor.join;

import com.google.common.collect.Lists;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Project;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A subquery in an expression. One that reads nothing from outside is run at most once. */
public final class SubqueryEvaluator implements Evaluator {
  /** The rows that a query is asked for, to learn whether it has none, one or more. */
  private static final Demand FIRST = new Demand(1, true);

  private static final Demand FIRST_TWO = new Demand(2, true);

  /** Copies of an expression have one plan, by which they share their one result. */
  private final SubPlan key;

  private final Subquery.Kind kind;
  private final Operator query;
  private final List<SqlType> types;
  private final OuterValues outerValues;
  private final @Nullable Evaluator test;
  private final boolean runsOnce;

  /**
   * The slots of all that its one value depends on, so that it can keep its last answer; else null.
   */
  private final int @Nullable [] deciding;

  /** Null unless it is ANY or ALL. */
  private final @Nullable QuantifiedRows quantified;

  private static final class Answer {
    private final @Nullable Object[] passed;
    private final @Nullable Object value;

    Answer(@Nullable Object[] passed, @Nullable Object value) {
      this.passed = passed;
      this.value = value;
    }

    boolean isFor(int[] slots, Frame inner) {
      for (int i = 0; i < slots.length; i++) {
        if (passed[i] != inner.outerValue(slots[i])) {
          return false;
        }
      }
      return true;
    }
  }

  public SubqueryEvaluator(Subquery subquery, ExpressionCompiler outer, StepCompiler compiler) {
    SubPlan body = (SubPlan) subquery.body();
    Plan plan = Project.of(body.plan(), body.columns());
    ExpressionCompiler inner = compiler.expressions(body.columns());
    kind = subquery.kind();
    runsOnce = !subquery.isCorrelated() && !body.isVarying();
    query = runsOnce ? compiler.compile(plan) : compiler.compileRepeated(plan);
    types = Expressions.typesOf(body.columns());
    outerValues = new OuterValues(subquery.correlations(), outer);
    test = subquery.test() == null ? null : inner.compile(subquery.test());
    quantified = kind == Subquery.Kind.ANY || kind == Subquery.Kind.ALL
        ? new QuantifiedRows(subquery, inner)
        : null;
    key = body;
    List<OuterValue> passed = Expressions.map(subquery.correlations(), Correlation::value);
    boolean repeats =
        (kind == Subquery.Kind.EXISTS || (kind == Subquery.Kind.SINGLE && test == null))
            && !body.isVarying()
            && !Plans.isVolatile(plan)
            && passed.containsAll(Plans.outerValuesOf(plan));
    deciding = repeats ? passed.stream().mapToInt(OuterValue::slot).toArray() : null;
  }

  @Override
  public @Nullable Object evaluate(Frame frame) {
    if (runsOnce && test == null) {
      return frame.once(key, owner -> Optional.ofNullable(keep(owner))).orElse(null);
    }
    try (Frame inner = frame.inner()) {
      outerValues.pass(frame, inner);
      if (deciding != null) {
        return runAgain(deciding, frame, inner);
      } else if (quantified != null) {
        return runsOnce
            ? frame.once(key, owner -> quantified.hold(query, owner)).test(inner)
            : quantified.test(new RowCursor(query, inner, Demand.ALL)::nextCopy, inner);
      }
      Object result = runsOnce
          ? frame.once(key, owner -> Optional.ofNullable(keep(owner))).orElse(null)
          : run(inner);
      frame.reserve(inner.computedBytes());
      return test == null || result == null
          ? result
          : test.evaluate(inner.at((@Nullable Object[]) result, 0));
    }
  }

  /** Neighbouring rows often pass the very same values, as those of a join do. */
  private @Nullable Object runAgain(int[] slots, Frame frame, Frame inner) {
    if (frame.remembered(this) instanceof Answer last && last.isFor(slots, inner)) {
      return last.value;
    }
    @Nullable Object[] passed = new Object[slots.length];
    Arrays.setAll(passed, i -> inner.outerValue(slots[i]));
    Object value = run(inner);
    frame.reserve(inner.computedBytes());
    if (inner.computedBytes() <= Frame.UNRESERVED_BYTES) {
      frame.remember(this, new Answer(passed, value));
    }
    return value;
  }

  private @Nullable Object keep(Frame owner) {
    try (Frame inner = owner.inner()) {
      Object result = run(inner);
      owner.reserve(inner.computedBytes());
      return result;
    }
  }

  /** What the result takes is left reserved in the frame. A test gets the whole row. */
  private @Nullable Object run(Frame frame) {
    if (kind == Subquery.Kind.EXISTS) {
      return query.open(frame, FIRST).next(1) != null;
    } else if (kind == Subquery.Kind.ARRAY) {
      return array(frame);
    }
    RowStream rows = query.open(frame, FIRST_TWO);
    Batch first = rows.next(1);
    if (first == null) {
      return null;
    }
    @Nullable Object[] row = first.copyOf(0);
    if (rows.next(1) != null) {
      throw SqlError.TOO_MANY_ROWS.because("a subquery that stands for one row has given more");
    }
    frame.reserve(WorkMemory.sizeOf(row, types));
    return kind == Subquery.Kind.SINGLE && test == null ? row[0] : row;
  }

  private List<?> array(Frame frame) {
    List<@Nullable Object> items = new ArrayList<>();
    RowCursor rows = new RowCursor(query, frame.inner(), Demand.ALL);
    for (@Nullable Object[] row = rows.nextCopy(); row != null; row = rows.nextCopy()) {
      SqlArray.checkCount(items.size() + 1);
      frame.reserve(WorkMemory.sizeOf(row, types));
      items.add(row[0]);
    }
    if (types.get(0).element().isEmpty()) {
      return items;
    } else if (items.contains(null)) {
      throw SqlError.NULL_NOT_ALLOWED.because("ARRAY of a query cannot take a NULL array");
    } else if (items.stream().anyMatch(item -> item instanceof List<?> array && array.isEmpty())) {
      throw SqlError.BAD_SUBSCRIPT.because("ARRAY of a query cannot take an empty array");
    }
    return SqlArray.stacking(Lists.transform(items, item -> (List<?>) item));
  }
}
