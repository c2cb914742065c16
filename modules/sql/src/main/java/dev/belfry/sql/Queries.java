package dev.belfry.sql;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.Query.Planned;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Casts;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Parameters;
import dev.belfry.sql.plan.Definitions;
import dev.belfry.sql.plan.Outcome;
import dev.belfry.sql.plan.Planner;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.type.Interval;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prepares statements, keeps their plans current, and gives each kind to what runs it. */
record Queries(SessionContext context) {
  Query prepare(SqlStatement statement, List<SqlType> declared) {
    context.block.checkAdmits(statement.syntax);
    if (!(statement.syntax instanceof Statement.Data data)) {
      return new Query(
          statement, List.copyOf(declared), SessionCommands.columnsOf(statement.syntax), null);
    }
    context.reserveForPlan(statement);
    Parameters parameters = new Parameters(declared);
    Planned planned = plan(data, parameters);
    return new Query(statement, parameters.types(), planned.plan().columns(), planned);
  }

  static boolean isShort(Query query) {
    Planned planned = query.planned;
    if (planned != null) {
      return planned.plan().isShort() && planned.planner().isQuickToEvaluate();
    }
    Statement statement = query.statement.syntax;
    return !(statement instanceof Statement.Definition
        || statement instanceof Statement.ListenFrom
        || statement instanceof Statement.Administration);
  }

  static boolean writes(Query query) {
    return query.planned != null && query.planned.plan().writes();
  }

  /** Runs anything but a statement that controls the transaction. */
  Outcome run(Query query, @Nullable Object[] values) {
    checkCount(query, values);
    Statement statement = query.statement.syntax;
    if (query.planned != null) {
      return runPlan(query, values);
    } else if (statement instanceof Statement.Definition definition) {
      Definitions definitions = new Definitions(context);
      context.block.checkWritable();
      return Outcome.of(definitions.run(definition));
    } else if (statement instanceof Statement.Administration administration) {
      return Outcome.of(new Administration(context).run(administration));
    }
    return new SessionCommands(context).run(statement);
  }

  /** An application's values, in the classes of the parameters' types. */
  @Nullable
  Object[] fit(Query query, @Nullable Object[] values) {
    checkCount(query, values);
    @Nullable Object[] fitted = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      fitted[i] = fit(query.parameters().get(i), values[i], "$" + (i + 1));
    }
    return fitted;
  }

  private @Nullable Object fit(SqlType type, @Nullable Object value, String name) {
    if (value == null || (value instanceof Interval && type == SqlType.INTERVAL)) {
      return value;
    }
    if (value instanceof String text && !Casts.isText(type)) {
      return type.parse(text, context.zone());
    }
    if (value instanceof Collection<?> elements && type.element().isPresent()) {
      List<@Nullable Object> fitted = new ArrayList<>();
      elements.forEach(element -> fitted.add(fit(type.element().get(), element, name)));
      return fitted;
    }
    if (type.element().isPresent() || type == SqlType.INTERVAL || type == SqlType.VOID) {
      throw Failure.TYPE_MISMATCH.because(
          "%s is of type %s, not a %s".formatted(name, type, value.getClass().getSimpleName()));
    }
    return new TypeName(type, List.of()).column(name).fit(value);
  }

  /**
   * A reader holds no lock, so the index that it has just chosen may be dropped before its scan.
   */
  private Outcome runPlan(Query query, @Nullable Object[] values) {
    while (true) {
      Planned planned = current(query, requireNonNull(query.planned));
      Frame frame = new Frame(context, values);
      try {
        return planned.plan().run(frame).thenClosing(frame);
      } catch (RuntimeException e) {
        frame.close();
        if (!(e instanceof BelfryException known && known.code().equals(SqlState.UNKNOWN_OBJECT))
            || planned.plan().writes()
            || planned.planner().stillHolds(context.transaction())) {
          throw e;
        }
      }
    }
  }

  private Planned current(Query query, Planned prepared) {
    WriteTransaction transaction = context.transaction();
    if (prepared.plan().writes()) {
      context.block.checkWritable();
    }
    Planned planned = prepared;
    while (!planned.planner().stillHolds(transaction)) {
      planned = plan((Statement.Data) query.statement.syntax, new Parameters(query.parameters()));
      if (!typesOf(planned.plan().columns()).equals(typesOf(query.columns()))) {
        throw Failure.NOT_SUPPORTED.because(
            "cached plan must not change result type; prepare the statement again");
      }
      query.planned = planned;
    }
    return planned;
  }

  private Planned plan(Statement.Data statement, Parameters parameters) {
    Planner planner = new Planner(context::transaction, parameters, context.zone());
    return new Planned(planner, planner.plan(statement));
  }

  private static void checkCount(Query query, @Nullable Object[] values) {
    if (values.length != query.parameters().size()) {
      throw Failure.UNKNOWN_PARAMETER.because(
          "the statement has %d parameters, but %d values were given"
              .formatted(query.parameters().size(), values.length));
    }
  }

  private static List<SqlType> typesOf(List<ResultColumn> columns) {
    return columns.stream().map(ResultColumn::type).toList();
  }
}
