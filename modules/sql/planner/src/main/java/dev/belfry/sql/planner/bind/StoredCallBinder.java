package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.VOID;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.catalog.CallShape;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Fragments;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds the calls of a database's own functions and procedures. */
final class StoredCallBinder {
  /** A body that calls others twice each would double at every level. */
  private static final int MAX_INLINED = 256;

  private static final int MAX_INLINED_DEPTH = 8;

  private final Binder binder;
  private int depth;
  private int inlined;

  StoredCallBinder(Binder binder) {
    this.binder = binder;
  }

  BoundStatement procedure(Expression.Call written) {
    Call call = binder.expressions.calls.procedure(written);
    List<Variable> columns = call.type() instanceof RowType row
        ? Expressions.map(
            row.fields(), field -> binder.variables.column("", field.name(), field.type()))
        : List.of();
    return new BoundStatement.CallProcedure(call, columns);
  }

  /** A call with a value for each parameter. */
  Call call(Routine routine, List<BoundExpression> written, CallShape shape) {
    binder.requireExecute(requireNonNull(routine.stored()));
    if (shape.spreadsOver(routine)) {
      return binder.coercer.call(routine, written, shape);
    }
    BoundExpression[] arguments = new BoundExpression[routine.parameters().size()];
    int[] places = requireNonNull(shape.placesIn(routine));
    for (int i = 0; i < places.length; i++) {
      arguments[places[i]] = written.get(i);
    }
    List<@Nullable String> defaults = routine.convention().defaults();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] == null) {
        String text = defaults.get(i - arguments.length + defaults.size());
        arguments[i] =
            defaultValue(text == null ? "NULL" : text, routine.parameters().get(i));
      }
    }
    List<BoundExpression> all = Arrays.asList(arguments);
    return binder.coercer.call(
        routine, all, new CallShape(Expressions.typesOf(all), List.of(), true));
  }

  BoundExpression defaultValue(String text, SqlType type) {
    BoundExpression value = within(
        new VariableBinder(SqlVariables.of(List.of(), List.of()), List.<BoundExpression>of()::get),
        () -> binder.expressions.bind(Fragments.expression(text), Scope.EMPTY));
    if (Expressions.contains(value, Subquery.class::isInstance)) {
      throw SqlError.NOT_SUPPORTED.because("a parameter's default cannot have a subquery");
    }
    return Signature.isPolymorphic(type)
        ? value
        : binder.coercer.assign(value, type, "the parameter");
  }

  /**
   * The expression that is all of a SQL function, if that does what the call would. Else the call.
   */
  BoundExpression inline(Call call) {
    StoredRoutine routine = requireNonNull(call.routine().stored());
    RoutineDefinition definition = routine.definition();
    if (binder.keepsCalls
        || !definition.language().equals("sql")
        || definition.form() != RoutineDefinition.Form.VALUE
        || definition.isStrict()
        || routine.hasDomains()
        || definition.isSecurityDefiner()
        || !definition.settings().isEmpty()
        || routine.result() instanceof RowType
        || routine.result() == VOID
        || !call.operands().stream().allMatch(StoredCallBinder::canBeRepeated)
        || depth >= MAX_INLINED_DEPTH
        || ++inlined > MAX_INLINED) {
      return call;
    }
    try {
      return loneExpression(definition.code())
          .map(body -> within(
              new VariableBinder(routine.variables(List.of()), call.operands()::get),
              () -> binder.coercer.assign(
                  binder.expressions.bind(body, Scope.EMPTY), routine.result(), "the result")))
          .filter(body -> !Expressions.contains(body, Subquery.class::isInstance))
          .filter(body ->
              definition.volatility() == Volatility.VOLATILE || !Expressions.isVolatile(body))
          .orElse(call);
    } catch (BelfryException onlyIfItIsCalled) {
      return call;
    }
  }

  /** Whether it is cheap, and has no effect. */
  private static boolean canBeRepeated(BoundExpression argument) {
    int[] parts = {0};
    return !Expressions.isVolatile(argument)
        && !Expressions.contains(
            argument,
            part -> ++parts[0] > MAX_INLINED_DEPTH
                || part instanceof Subquery
                || part instanceof WindowCall
                || Expressions.isSetCall(part)
                || (part instanceof Call call && call.routine().stored() != null));
  }

  private static Optional<Expression> loneExpression(String code) {
    List<Parser.Parsed> statements = Parser.parse(code, bytes -> {});
    if (statements.size() == 1
        && statements.get(0).statement() instanceof Statement.Select statement
        && statement.query().body() instanceof Query.Select select
        && select.targets().size() == 1
        && statement.query().equals(Query.of(Query.Select.of(select.targets())))) {
      return Optional.of(select.targets().get(0).expression());
    }
    return Optional.empty();
  }

  private BoundExpression within(VariableBinder names, Supplier<BoundExpression> binding) {
    if (depth > MAX_INLINED_DEPTH) {
      throw SqlError.TOO_COMPLEX.because("the defaults of parameters call each other too deeply");
    }
    VariableBinder outer = binder.routineVariables;
    binder.routineVariables = names;
    depth++;
    try {
      return binding.get();
    } finally {
      depth--;
      binder.routineVariables = outer;
    }
  }
}
