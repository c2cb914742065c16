package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.catalog.CallShape;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bind.Scope.Clause;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.GroupingBits;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds the calls of every kind of function, and checks that each may stand where it does. */
record CallBinder(Binder binder) {
  private static final int MAX_GROUPING_KEYS = 31;

  BoundExpression bind(Expression.Call written, Scope scope) {
    return Positions.at(written.position(), () -> {
      BoundExpression bound = anyCall(written, scope, false);
      if (bound instanceof Call call && call.routine().body() instanceof Routine.Tabular rows) {
        if (!scope.clause().allowsSets()) {
          throw SqlError.NOT_SUPPORTED.because(
              written.function() + " gives a set of rows, which is not supported here");
        } else if (rows.columns().size() > 1) {
          Routine records = binder.catalog.routines().givingRecords(call.routine());
          return new Call(records, records.result(), call.operands());
        }
      }
      return bound;
    });
  }

  BoundExpression inFrom(Expression.Call written, Scope scope) {
    return Positions.at(written.position(), () -> anyCall(written, scope, true));
  }

  Call procedure(Expression.Call written) {
    List<BoundExpression> arguments = argumentsOf(written, Scope.EMPTY);
    CallShape shape = shapeOf(written.parts(), arguments);
    Routine routine =
        binder.catalog.routines().function(written.schema(), written.function(), shape);
    if (routine.stored() == null || !routine.stored().isProcedure()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(written.function() + " is no procedure");
    }
    checkClauses(written.function(), routine, written.clauses(), false);
    return binder.storedCalls.call(routine, arguments, shape);
  }

  BoundExpression grouping(List<Expression> keys, Scope scope) {
    if (keys.size() > MAX_GROUPING_KEYS) {
      throw SqlError.TOO_MANY_ARGUMENTS.because(
          "GROUPING takes at most " + MAX_GROUPING_KEYS + " keys");
    }
    return perGroup(scope, () -> new GroupingBits(binder.expressions.bindList(keys, scope)));
  }

  private BoundExpression anyCall(Expression.Call written, Scope scope, boolean isInFrom) {
    Expression.CallClauses clauses = written.clauses();
    String name = written.function();
    if (name.equals("merge_action") && written.parts().isEmpty()) {
      return scope
          .findMergeAction()
          .orElseThrow(() ->
              SqlError.SYNTAX.because("merge_action() can be used only in the RETURNING of MERGE"));
    }
    return perGroup(scope, () -> {
      List<BoundExpression> arguments = argumentsOf(written, scope);
      CallShape shape = shapeOf(written.parts(), arguments);
      Optional<BoundExpression> cast = asCast(written, arguments);
      if (cast.isPresent()) {
        return cast.get();
      }
      if (clauses.withinGroup()) {
        return withinGroup(written, arguments, scope);
      }
      Routine routine = binder.catalog.routines().function(written.schema(), name, shape);
      checkClauses(name, routine, clauses, arguments.isEmpty());
      if (routine.stored() != null) {
        if (routine.stored().isProcedure()) {
          throw SqlError.WRONG_OBJECT_TYPE.because(name + " is a procedure, which only CALL runs");
        }
        Call call = binder.storedCalls.call(routine, arguments, shape);
        return isInFrom ? call : binder.storedCalls.inline(call);
      }
      Call call = binder.coercer.call(routine, arguments, shape);
      if (clauses.over() != null) {
        return window(call, clauses, scope);
      }
      return routine.body() instanceof Routine.Aggregating
          ? aggregate(call, arguments, clauses, scope)
          : withDomainOf(arguments, call, isInFrom);
    });
  }

  /** A function that makes a row like its first argument makes one of that argument's domain. */
  private static BoundExpression withDomainOf(
      List<BoundExpression> arguments, Call call, boolean isInFrom) {
    if (arguments.isEmpty()
        || !(arguments.get(0) instanceof DomainValue model)
        || !(model.type() instanceof RowType)
        || model.type() != call.type()) {
      return call;
    } else if (isInFrom && Expressions.givesRows(call)) {
      throw SqlError.NOT_SUPPORTED.because(
          "rows of domain " + model.declared() + " are not supported in FROM; select them instead");
    }
    return model.withOperands(List.of(call));
  }

  private List<BoundExpression> argumentsOf(Expression.Call written, Scope scope) {
    return Expressions.map(
        written.parts(),
        one -> binder.expressions.bind(
            one instanceof Expression.Argument given ? given.value() : one, scope));
  }

  private static CallShape shapeOf(List<Expression> written, List<BoundExpression> arguments) {
    List<String> names = new ArrayList<>(0);
    boolean passesArray = false;
    for (Expression one : written) {
      String name = one instanceof Expression.Argument given ? given.name() : null;
      passesArray = one instanceof Expression.Argument given && given.isVariadic();
      if (name == null ? !names.isEmpty() : names.contains(name)) {
        throw SqlError.SYNTAX.because("named arguments come last, and each name once");
      } else if (name != null) {
        names.add(name);
      }
    }
    return new CallShape(Expressions.typesOf(arguments), names, passesArray);
  }

  /** {@code text(1)} is a cast, unless a function takes just that type. No row is printed so. */
  private Optional<BoundExpression> asCast(
      Expression.Call written, List<BoundExpression> arguments) {
    if (arguments.size() != 1
        || written.parts().get(0) instanceof Expression.Argument
        || !written.clauses().equals(Expression.CallClauses.NONE)
        || binder
            .catalog
            .routines()
            .hasExactly(written.schema(), written.function(), Expressions.typesOf(arguments))) {
      return Optional.empty();
    }
    BoundExpression value = arguments.get(0);
    return binder
        .catalog
        .castNamed(written.schema(), written.function())
        .filter(type -> value.type() == UNKNOWN
            || (!(value.type() instanceof RowType)
                && binder
                    .catalog
                    .conversion(value.type(), type, SqlCast.Context.EXPLICIT)
                    .isPresent()))
        .map(type -> binder.coercer.explicit(value, type, SqlType.NO_MODIFIER));
  }

  private static void checkClauses(
      String name, Routine routine, Expression.CallClauses clauses, boolean lacksArguments) {
    String fault = null;
    if (routine.body() instanceof Routine.Aggregating aggregate) {
      if (aggregate.kind() != SqlAggregate.Kind.PLAIN) {
        fault = " needs WITHIN GROUP";
      } else if (lacksArguments && !clauses.star()) {
        fault = " without arguments is written " + name + "(*)";
      }
    } else if (routine.body() instanceof Routine.Windowed) {
      fault = clauses.over() == null ? " needs OVER" : null;
    } else if (!clauses.equals(Expression.CallClauses.NONE)) {
      fault = " is no aggregate, so it takes no DISTINCT, *, ORDER BY, FILTER or OVER";
    }
    if (fault != null) {
      throw SqlError.WRONG_OBJECT_TYPE.because(name + fault);
    }
  }

  private AggregateCall aggregate(
      Call call, List<BoundExpression> written, Expression.CallClauses clauses, Scope scope) {
    List<OrderKey> order = binder.expressions.order(clauses.orderBy(), scope);
    if (clauses.distinct()) {
      call.operands().forEach(argument -> argument.type().requireOrder());
      if (!written.containsAll(OrderKey.expressionsOf(order))) {
        throw SqlError.BAD_COLUMN_REFERENCE.because(
            "with DISTINCT, an aggregate's ORDER BY takes only its arguments");
      }
    }
    return new AggregateCall(call, clauses.distinct(), order, List.of(), filter(clauses, scope));
  }

  private AggregateCall withinGroup(
      Expression.Call written, List<BoundExpression> direct, Scope scope) {
    Expression.CallClauses clauses = written.clauses();
    if (clauses.over() != null) {
      throw SqlError.NOT_SUPPORTED.because("WITHIN GROUP with OVER is not supported");
    }
    List<OrderKey> order = new ArrayList<>(binder.expressions.order(clauses.orderBy(), scope));
    List<BoundExpression> keys = OrderKey.expressionsOf(order);
    if (direct.stream().anyMatch(Expressions::readsRow)
        && keys.stream().noneMatch(Expressions::readsRow)
        && keys.stream()
            .anyMatch(key -> Expressions.contains(key, part -> part instanceof OuterValue))) {
      throw SqlError.GROUPING.because(
          "an outer query's aggregate cannot take this query's columns");
    }
    Routine ranking = binder.catalog.routines().hypothetical(written.function()).orElse(null);
    if (ranking != null && direct.size() == order.size()) {
      for (int i = 0; i < order.size(); i++) {
        BoundExpression key = order.get(i).expression();
        SqlType type = binder.coercer.commonType(List.of(key, direct.get(i)), "WITHIN GROUP");
        order.set(i, order.get(i).on(binder.coercer.implicit(key, type)));
        direct.set(i, binder.coercer.implicit(direct.get(i), type));
      }
      Call call =
          binder.coercer.call(ranking, List.of(Constant.of(INT4, 0), Constant.of(BOOL, false)));
      return new AggregateCall(call, false, order, direct, filter(clauses, scope));
    }
    List<BoundExpression> arguments = Expressions.concat(direct, OrderKey.expressionsOf(order));
    Routine routine =
        binder.catalog.routines().function(written.function(), Expressions.typesOf(arguments));
    if (!(routine.body() instanceof Routine.Aggregating body)
        || body.kind() != SqlAggregate.Kind.ORDERED_SET) {
      throw SqlError.WRONG_OBJECT_TYPE.because(written.function() + " takes no WITHIN GROUP");
    } else if (body.directArguments() != direct.size()) {
      throw SqlError.UNKNOWN_FUNCTION.because("%s takes %d arguments before WITHIN GROUP"
          .formatted(written.function(), body.directArguments()));
    }
    Call call = binder.coercer.call(routine, arguments);
    List<BoundExpression> sorted = call.operands().subList(direct.size(), arguments.size());
    return new AggregateCall(
        call,
        false,
        OrderKey.mapAll(order, Expressions.inTurn(sorted)),
        List.of(),
        filter(clauses, scope));
  }

  private WindowCall window(Call call, Expression.CallClauses clauses, Scope scope) {
    if (clauses.distinct()
        || !clauses.orderBy().isEmpty()
        || (clauses.filter() != null && call.routine().body() instanceof Routine.Windowed)) {
      throw SqlError.NOT_SUPPORTED.because(
          "OVER is not supported with DISTINCT or ORDER BY, nor with FILTER except for an aggregate");
    }
    if (scope.clause() != Clause.SELECT_LIST
        || call.operands().stream().anyMatch(WindowBinder::hasWindow)) {
      throw SqlError.WINDOWING.because("a window function cannot be used here");
    }
    refuseSets(call.operands(), "a window function");
    return new WindowCall(
        call,
        filter(clauses, scope),
        new WindowBinder(binder).bind(requireNonNull(clauses.over()), scope));
  }

  private @Nullable BoundExpression filter(Expression.CallClauses clauses, Scope scope) {
    return binder.condition(clauses.filter(), scope.in(Clause.PLAIN), "FILTER");
  }

  private BoundExpression perGroup(Scope scope, Supplier<BoundExpression> binding) {
    List<Integer> captured = new ArrayList<>(0);
    for (Boundary edge = scope.boundary(); edge != null; edge = edge.outside.boundary()) {
      captured.add(edge.count());
    }
    BoundExpression bound = binding.get();
    return bound instanceof AggregateCall || bound instanceof GroupingBits
        ? place(bound, scope, captured.iterator())
        : bound;
  }

  /**
   * An aggregate that reads only an outer query's columns belongs to that query, which then passes
   * in its result instead of those columns.
   *
   * @param captured how many values each boundary had before the aggregate, from the inside out
   */
  private BoundExpression place(BoundExpression call, Scope scope, Iterator<Integer> captured) {
    Boundary edge = scope.boundary();
    if (edge != null
        && !Expressions.readsRow(call)
        && Expressions.contains(call, part -> part instanceof OuterValue)) {
      BoundExpression outside = Correlation.resolve(call, edge.correlations());
      edge.keepFirst(captured.next());
      return edge.capture(place(outside, edge.outside, captured));
    }
    if (!scope.clause().allowsAggregates()
        || call.operands().stream()
            .anyMatch(one -> GroupingCheck.hasAggregate(one) || WindowBinder.hasWindow(one))) {
      throw SqlError.GROUPING.because("an aggregate cannot be used here");
    }
    refuseSets(call.operands(), "an aggregate");
    return call;
  }

  static void refuseSets(List<BoundExpression> operands, String place) {
    if (operands.stream().anyMatch(Expressions::givesRows)) {
      throw SqlError.NOT_SUPPORTED.because("a set of rows is not supported in " + place);
    }
  }
}
