package dev.belfry.sql.executor.expression;

import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.VOID;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Subject;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions for rows of one layout.
 *
 * @param layout the variables that such a row has, in order
 * @param subqueries compiles one that stands in an expression on such rows
 */
public record ExpressionCompiler(
    List<Variable> layout, BiFunction<Subquery, ExpressionCompiler, Evaluator> subqueries) {
  /** For expressions that read no row. */
  public static final ExpressionCompiler WITHOUT_ROW = new ExpressionCompiler(List.of());

  /** For expressions that have no subquery. */
  public ExpressionCompiler(List<Variable> layout) {
    this(layout, (subquery, outer) -> {
      throw SqlError.NOT_SUPPORTED.because("a subquery is not supported here");
    });
  }

  public Evaluator compile(BoundExpression expression) {
    if (expression instanceof Variable variable) {
      return new ColumnReader(positionOf(variable));
    } else if (expression instanceof Constant constant) {
      Object value = constant.value();
      return frame -> value;
    } else if (expression instanceof Parameter parameter) {
      int index = parameter.index();
      return frame -> frame.parameter(index);
    } else if (expression instanceof OuterValue value) {
      int slot = value.slot();
      return frame -> frame.outerValue(slot);
    } else if (expression instanceof Subquery subquery) {
      return subqueries.apply(subquery, this);
    } else if (expression instanceof Subject) {
      return frame -> frame.subject;
    } else if (expression instanceof Call call) {
      return reserving(call(call), call.type());
    } else if (expression instanceof Cast cast
        && cast.type().namesObjects()
        && cast.operand() instanceof Constant name
        && name.value() != null) {
      Evaluator lookUp =
          Casts.of(cast, compile(name)); // as in a default of nextval('s'), for each row
      return frame -> frame.once(lookUp, inner -> requireNonNull(lookUp.evaluate(inner)));
    } else if (expression instanceof Cast cast) {
      return reserving(Casts.of(cast, compile(cast.operand())), cast.type());
    } else if (expression instanceof DomainValue value) {
      DomainChecks checks = new DomainChecks(value);
      Evaluator operand = compile(value.operand());
      return frame -> checks.check(operand.evaluate(frame), frame);
    } else if (expression instanceof Comparison comparison) {
      return Comparisons.of(comparison, compile(comparison.left()), compile(comparison.right()));
    } else if (expression instanceof QuantifiedCall test) {
      return Comparisons.ofEach(
          test, compile(test.operands().get(0)), compile(test.operands().get(1)));
    } else if (expression instanceof RowComparison rows) {
      return Comparisons.ofRows(rows, compileAll(rows.left()), compileAll(rows.right()));
    } else if (expression instanceof Construct construct) {
      return Constructs.of(construct, compileAll(construct.operands()));
    }
    throw new IllegalArgumentException("no step has taken " + expression);
  }

  public Evaluator[] compileAll(List<? extends BoundExpression> expressions) {
    Evaluator[] compiled = new Evaluator[expressions.size()];
    for (int i = 0; i < compiled.length; i++) {
      compiled[i] = compile(expressions.get(i));
    }
    return compiled;
  }

  /** A missing condition always holds. */
  public Evaluator condition(@Nullable BoundExpression condition) {
    return condition == null ? frame -> true : compile(condition);
  }

  public int positionOf(BoundExpression variable) {
    int position = layout.indexOf(variable);
    if (position < 0) {
      throw new IllegalArgumentException("no input has " + variable);
    }
    return position;
  }

  /** Calls the method of a function, operator or table function. */
  public Evaluator invocation(JavaMethod method, Call call) {
    Evaluator[] arguments = compileAll(call.operands());

    boolean skipsNull = !call.routine().traits().acceptsNull();
    if (arguments.length > JavaMethod.MAX_DIRECT_ARGUMENTS) {
      return frame -> {
        @Nullable Object[] values = Evaluator.evaluateAll(arguments, frame);
        return skipsNull && Arrays.asList(values).contains(null)
            ? null
            : orVoid(method.call(frame, values), call);
      };
    }
    Evaluator absent = frame -> true;
    Evaluator first = arguments.length > 0 ? arguments[0] : absent;
    Evaluator second = arguments.length > 1 ? arguments[1] : absent;
    return frame -> {
      Object a = Evaluator.valueOf(first, frame);
      Object b = Evaluator.valueOf(second, frame);
      return skipsNull && (a == null || b == null) ? null : orVoid(method.call(frame, a, b), call);
    };
  }

  /** A few characters can stand for 131,072 digits, so numerics are counted once they are made. */
  private static Evaluator reserving(Evaluator computation, SqlType type) {
    if (type.element().orElse(type) != NUMERIC) {
      return computation;
    }
    return frame -> {
      Object value = computation.evaluate(frame);
      long bytes = value == null ? 0 : type.heapBytes(value);
      if (bytes > JavaMethod.SMALL_VALUE_BYTES) {
        frame.reserve(bytes);
      }
      return value;
    };
  }

  private Evaluator call(Call call) {
    return invocation(((Routine.Scalar) call.routine().body()).method(), call);
  }

  private static @Nullable Object orVoid(@Nullable Object result, Call call) {
    return result == null && call.type() == VOID && call.routine().stored() == null ? "" : result;
  }
}
