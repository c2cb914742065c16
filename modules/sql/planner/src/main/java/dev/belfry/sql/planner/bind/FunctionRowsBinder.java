package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.INT8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.SetCall;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Binds the functions that stand in FROM. One that gives rows as values has a single variable, and
 * its columns are the fields of that.
 */
record FunctionRowsBinder(Binder binder) {
  /** A lone function that gives single values names its column after its alias. */
  FromBinder.Item bind(FromItem.Functions written, Scope scope) {
    FromItem.Alias alias = requireNonNullElse(
        written.alias(),
        new FromItem.Alias(OutputBinder.nameOf(written.calls().get(0)), List.of()));
    List<Expression> calls = written.calls().stream().flatMap(this::sideBySide).toList();
    List<SetCall> bound = new ArrayList<>();
    List<Range.Field> fields = new ArrayList<>();
    Map<BoundExpression, String> named = new LinkedHashMap<>();
    BoundExpression whole = null;
    for (Expression call : calls) {
      BoundExpression value = valueOf(call, scope);
      String name = Optional.ofNullable(
              value instanceof Call function ? function.routine().stored() : null)
          .flatMap(StoredRoutine::outputName)
          .orElse(calls.size() == 1 ? alias.name() : OutputBinder.nameOf(call));
      List<Variable> columns = new ArrayList<>();
      for (Routine.ResultField field : fieldsOf(value)) {
        int position = fields.size() + columns.size();
        columns.add(binder.variables.column(
            alias.name(),
            position < alias.columns().size()
                ? alias.columns().get(position)
                : field.accessor() == null ? name : field.name(),
            call instanceof Expression.WithColumns ? Types.RECORD : field.type()));
      }
      bound.add(new SetCall(value, columns));
      whole = columns.size() == 1 ? binder.coercer.implicit(columns.get(0), value.type()) : null;
      List<Range.Field> given = whole != null && whole.type() instanceof RowType
          ? StructureBinder.fieldsOf(whole)
          : Range.of("", columns).fields();
      given.forEach(field -> named.put(field.value(), field.name()));
      fields.addAll(known(given, value.type()));
    }
    Variable ordinality = null;
    if (written.ordinality()) {
      ordinality = binder.variables.column(alias.name(), "ordinality", INT8);
      fields.add(new Range.Field(ordinality.name(), ordinality));
    }
    Range range = new Range(alias.name(), fields, true, true).as(alias);
    for (int i = 0; i < fields.size(); i++) {
      named.put(fields.get(i).value(), range.fields().get(i).name());
    }
    return new FromBinder.Item(
        new FunctionSource(alias.name(), bound, ordinality, named),
        List.of(
            whole == null || calls.size() > 1 || ordinality != null
                ? range
                : range.from(WholeRows.Origin.ofFunction(whole))));
  }

  /** A view does not see the columns that a table has gained since, through its type either. */
  private List<Range.Field> known(List<Range.Field> fields, SqlType result) {
    long oid = result instanceof RowType ? result.definingObject() : 0;
    if (binder.catalog.fixedNames() == null
        || binder
            .catalog
            .object(oid)
            .filter(one -> one.kind().equals(CatalogObject.TABLE))
            .isEmpty()) {
      return fields;
    }
    return new ViewBinder(binder)
        .asWritten(fields, oid, binder.catalog.table(oid, false).get(0).table()::number);
  }

  private BoundExpression valueOf(Expression written, Scope scope) {
    Expression call = written instanceof Expression.WithColumns typed ? typed.call() : written;
    BoundExpression value = call instanceof Expression.Call function
        ? binder.expressions.calls.inFrom(function, scope)
        : binder.coercer.typed(binder.expressions.bind(call, scope));
    boolean givesRecords =
        fieldsOf(value).size() == 1 && value.type() instanceof RowType row && row.isAnonymous();
    if (!(written instanceof Expression.WithColumns typed)) {
      if (givesRecords && value.type() == Types.RECORD) {
        throw SqlError.SYNTAX.because(
            "a function that gives records needs a list of columns and their types");
      }
      return value;
    }
    if (!givesRecords
        || !(value instanceof Call function)
        || (function.routine().stored() != null && value.type() != Types.RECORD)) {
      throw SqlError.SYNTAX.because(
          "only a function that gives records takes a list of columns and their types");
    }
    RowType row = rowOf(typed);
    return new Call(function.routine().returning(row), row, function.operands());
  }

  private RowType rowOf(Expression.WithColumns written) {
    if (Set.copyOf(written.names()).size() < written.names().size()) {
      throw SqlError.DUPLICATE_COLUMN.because("the list of columns names one twice");
    }
    List<RowType.Field> fields = new ArrayList<>();
    for (TypeName name : written.types()) {
      SqlType type = binder.coercer.resolve(name);
      fields.add(new RowType.Field(
          written.names().get(fields.size()), type, Coercer.modifierOf(name, type)));
    }
    return binder.catalog.record(fields);
  }

  /** {@code unnest(a, b)} means {@code ROWS FROM (unnest(a), unnest(b))}. */
  private Stream<Expression> sideBySide(Expression written) {
    return written instanceof Expression.Call call
            && call.function().equals("unnest")
            && call.parts().size() > 1
        ? call.parts().stream()
            .map(one ->
                new Expression.Call(null, "unnest", List.of(one), call.clauses(), call.position()))
        : Stream.of(written);
  }

  private static List<Routine.ResultField> fieldsOf(BoundExpression value) {
    return value instanceof Call call && call.routine().body() instanceof Routine.Tabular tabular
        ? tabular.columns()
        : List.of(new Routine.ResultField("", value.type(), null));
  }
}
