package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.INT8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.SetCall;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.FromItem;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds the functions that stand in FROM. */
record FunctionRowsBinder(Binder binder) {
  /** A lone function that gives single values names its column after its alias. */
  FunctionSource bind(FromItem.Functions written, Scope scope) {
    FromItem.Alias alias = requireNonNullElse(
        written.alias(),
        new FromItem.Alias(OutputBinder.nameOf(written.calls().get(0)), List.of()));
    List<Expression> calls = written.calls().stream().flatMap(this::sideBySide).toList();
    List<String> own = new ArrayList<>();
    List<BoundExpression> bound = new ArrayList<>();
    for (Expression call : calls) {
      BoundExpression value = call instanceof Expression.Call function
          ? binder.expressions.calls.inFrom(function, scope)
          : binder.coercer.typed(binder.expressions.bind(call, scope));
      String whole = calls.size() == 1 ? alias.name() : OutputBinder.nameOf(call);
      fieldsOf(value).forEach(field -> own.add(field.accessor() == null ? whole : field.name()));
      bound.add(value);
    }
    if (written.ordinality()) {
      own.add("ordinality");
    }
    Iterator<String> names = Range.renamed(own, alias.columns(), alias.name()).iterator();
    Function<SqlType, Variable> next =
        type -> binder.variables.column(alias.name(), names.next(), type);
    return new FunctionSource(
        alias.name(),
        Expressions.map(
            bound,
            value -> new SetCall(
                value, Expressions.map(fieldsOf(value), field -> next.apply(field.type())))),
        written.ordinality() ? next.apply(INT8) : null);
  }

  /** {@code unnest(a, b)} means {@code ROWS FROM (unnest(a), unnest(b))}. */
  private Stream<Expression> sideBySide(Expression written) {
    return written instanceof Expression.Call call
            && call.function().equals("unnest")
            && call.parts().size() > 1
        ? call.parts().stream()
            .map(one -> new Expression.Call("unnest", List.of(one), call.clauses(), call.position()))
        : Stream.of(written);
  }

  private static List<Routine.ResultField> fieldsOf(BoundExpression value) {
    if (value instanceof Call call && call.routine().body() instanceof Routine.Tabular tabular) {
      return tabular.columns();
    }
    return List.of(new Routine.ResultField("", value.type(), null));
  }
}
