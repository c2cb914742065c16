package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Subject;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes now what reads no row. A failure in that fails the statement, so this leaves out just
 * what PostgreSQL does: whatever follows a constant that decides an AND, an OR, a CASE or a
 * COALESCE.
 */
record FoldConstants(PlanningContext context) {
  /** A larger value is computed at each run, so that no plan holds it. */
  private static final long MAX_VALUE_BYTES = 4096;

  Plan in(Plan step) {
    return step.map(this::in, this::fold);
  }

  BoundExpression fold(BoundExpression expression) {
    if (expression instanceof Construct construct) {
      BoundExpression shortened = switch (construct.form()) {
        case AND, OR -> connective(construct);
        case NOT -> Logic.negated(fold(construct.operands().get(0)));
        case CASE -> choice(construct, null);
        case CASE_OF -> choice(construct, fold(construct.operands().get(0)));
        case COALESCE -> coalesce(construct);
        case BETWEEN -> between(construct);
        default -> null;
      };
      if (shortened != null) {
        return shortened;
      }
    }
    BoundExpression folded = Expressions.mapOperands(expression, this::fold);
    List<BoundExpression> operands = folded.operands();
    if (isStrict(folded) && operands.stream().anyMatch(FoldConstants::isNull)) {
      return new Constant(folded.type(), folded.modifier(), null);
    }
    if (!isComputation(folded)
        || Expressions.ownVolatility(folded) != IMMUTABLE
        || !operands.stream().allMatch(operand -> operand instanceof Constant)) {
      return folded;
    }
    Object value = context.evaluate(folded);
    return value == null
            || folded instanceof Construct
            || folded.type().heapBytes(value) <= MAX_VALUE_BYTES
        ? new Constant(folded.type(), folded.modifier(), value)
        : folded;
  }

  private BoundExpression connective(Construct construct) {
    Boolean decisive = construct.form() == Form.OR;
    List<BoundExpression> kept = new ArrayList<>();
    for (BoundExpression written : construct.operands()) {
      BoundExpression operand = fold(written);
      if (!(operand instanceof Constant constant) || constant.value() == null) {
        kept.add(operand);
      } else if (decisive.equals(constant.value())) {
        return operand;
      }
    }
    return kept.stream().allMatch(operand -> operand instanceof Constant) && !kept.isEmpty()
        ? kept.get(0)
        : Logic.connect(construct.form(), kept);
  }

  /** A subject that is a constant is put into the conditions. */
  private BoundExpression choice(Construct construct, @Nullable BoundExpression subject) {
    List<BoundExpression> parts = construct.operands();
    List<BoundExpression> kept = new ArrayList<>();
    BoundExpression last = Expressions.last(parts);
    for (int i = subject == null ? 0 : 1; i + 1 < parts.size(); i += 2) {
      BoundExpression condition =
          fold(subject instanceof Constant ? about(subject, parts.get(i)) : parts.get(i));
      if (!(condition instanceof Constant constant)) {
        kept.addAll(List.of(condition, fold(parts.get(i + 1))));
      } else if (Boolean.TRUE.equals(constant.value())) {
        last = parts.get(i + 1);
        break;
      }
    }
    kept.add(fold(last));
    if (kept.size() == 1) {
      return kept.get(0);
    }
    return subject == null || subject instanceof Constant
        ? new Construct(Form.CASE, construct.type(), kept)
        : construct.withOperands(Expressions.concat(List.of(subject), kept));
  }

  private BoundExpression coalesce(Construct construct) {
    List<BoundExpression> kept = new ArrayList<>();
    for (BoundExpression written : construct.operands()) {
      BoundExpression value = fold(written);
      if (!isNull(value)) {
        kept.add(value);
        if (value instanceof Constant) {
          break;
        }
      }
    }
    if (kept.size() > 1) {
      return construct.withOperands(kept);
    }
    return kept.isEmpty() ? Constant.of(construct.type(), null) : kept.get(0);
  }

  private BoundExpression between(Construct construct) {
    List<BoundExpression> parts = construct.operands();
    BoundExpression value = fold(parts.get(0));
    List<BoundExpression> bounds = parts.subList(1, 3);
    if (!Conditions.isCheap(value)) {
      return construct.withOperands(
          Expressions.concat(List.of(value), Expressions.map(bounds, this::fold)));
    }
    return fold(
        new Construct(Form.AND, BOOL, Expressions.map(bounds, bound -> about(value, bound))));
  }

  /** A comparison of the subject, with a value in its place. */
  private static BoundExpression about(BoundExpression value, BoundExpression comparison) {
    List<BoundExpression> operands = new ArrayList<>(comparison.operands());
    operands.set(
        0, Expressions.replace(operands.get(0), part -> part instanceof Subject ? value : null));
    return comparison.withOperands(operands);
  }

  private static boolean isComputation(BoundExpression expression) {
    return expression instanceof Call call
        ? call.routine().body() instanceof Routine.Scalar
        : expression instanceof Cast
            || expression instanceof Comparison
            || expression instanceof RowComparison
            || expression instanceof Construct;
  }

  private static boolean isStrict(BoundExpression expression) {
    return expression instanceof Cast
        || (expression instanceof Comparison test && test.form() == Comparing.PLAIN)
        || (expression instanceof Call call
            && isComputation(call)
            && !call.routine().traits().acceptsNull());
  }

  private static boolean isNull(BoundExpression expression) {
    return expression instanceof Constant constant && constant.value() == null;
  }
}
