package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.Table;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.definition.Arguments;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.ExplainOptions;
import dev.belfry.sql.syntax.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prepares and runs the statements that have no plan of their own, but use another's. */
final class IndirectStatements {
  private final SessionContext context;
  private final StatementRunner runner;

  /** A statement with the values to run it with. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Call(Query query, @Nullable Object[] values) {}

  IndirectStatements(SessionContext context) {
    this.context = context;
    this.runner = new StatementRunner(context);
  }

  Query prepare(SqlStatement statement, List<SqlType> declared) {
    Statement syntax = statement.syntax;
    if (syntax instanceof Statement.Declare declare) {
      return Query.around(statement, prepare(statement, declare.query(), declared));
    } else if (syntax instanceof Statement.ListenFor listen) {
      Query body = prepare(statement, listen.query(), declared);
      return Query.around(
          statement, body, listen.explains() ? List.of(LiveStatements.PLAN) : List.of());
    } else if (syntax instanceof Statement.CreateTableAs create) {
      return Query.around(statement, prepare(statement, create.query(), declared));
    } else if (syntax instanceof Statement.Execute execute) {
      return Query.like(statement, declared, target(execute), false);
    } else if (syntax instanceof Statement.Fetch fetch && fetch.returnsRows()) {
      Query query = context.cursors.queryOf(fetch.name()).orElse(null);
      if (query != null) {
        return Query.like(statement, declared, query, context.cursors.isBinary(fetch.name()));
      }
    }
    return new Query(statement, declared, List.of(), false);
  }

  Execution run(
      Query query, @Nullable Object[] values, StatementRunner.@Nullable ParameterReader reader) {
    Statement syntax = query.statement.syntax;
    context.transaction();
    if (syntax instanceof Statement.Prepare prepare) {
      List<SqlType> types = runner.withExtensions(
          (catalog, frame) -> new Arguments(catalog, frame).types(prepare.types()));
      context.prepared.add(prepare.name(), prepare(query.statement, prepare.statement(), types));
      return Execution.of(Outcome.of("PREPARE"), query);
    } else if (syntax instanceof Statement.Execute execute) {
      Call call = call(execute);
      query.checkResultIsStill(call.query.columns());
      return start(call, null);
    } else if (syntax instanceof Statement.ListenFor listen) {
      return Execution.of(context.live.run(listen, query.body(), values, reader), query);
    } else if (syntax instanceof Statement.Fetch fetch) {
      if (fetch.returnsRows()) {
        context
            .cursors
            .queryOf(fetch.name())
            .map(Query::columns)
            .ifPresent(query::checkResultIsStill);
      }
      return context.cursors.fetch(fetch);
    }
    Call body = new Call(query.body(), values);
    String tag = syntax instanceof Statement.Declare declare
        ? declare(declare, body, reader)
        : createTable((Statement.CreateTableAs) syntax, body, reader);
    return Execution.of(Outcome.of(tag), query);
  }

  private String declare(
      Statement.Declare declare, Call body, StatementRunner.@Nullable ParameterReader reader) {
    if (!declare.hold() && !context.block.isExplicit() && !body.query.statement.isInScript) {
      throw SqlError.NO_TRANSACTION.because(
          "a cursor can be declared only after BEGIN, unless it is WITH HOLD");
    }
    context.cursors.declare(
        declare, body.query, body.query.heapBytesOf(body.values), () -> start(body, reader));
    return "DECLARE CURSOR";
  }

  /** The rows go in through an INSERT, which is planned once the table exists. */
  private String createTable(
      Statement.CreateTableAs create, Call body, StatementRunner.@Nullable ParameterReader reader) {
    context.block.checkWritable();
    boolean executes = create.query() instanceof Statement.Execute;
    Call source = executes ? call((Statement.Execute) create.query()) : body;
    if (!(source.query.statement.syntax instanceof Statement.Select select)) {
      throw SqlError.WRONG_OBJECT_TYPE.because("the prepared statement is not a query");
    }
    Query current = prepare(source.query.statement, select, source.query.parameters());
    TableFromQuery table = new TableFromQuery(create, current.columns());
    Table created = runner.define(table::create).orElse(null);
    if (created == null || !create.withData()) {
      return created != null && executes ? "SELECT 0" : "CREATE TABLE AS";
    }
    Query insert = prepare(
        current.statement, create.insertOf(select.query(), created.schema()), current.parameters());
    Execution inserted = start(new Call(insert, source.values), executes ? null : reader);
    try {
      String tag = inserted.outcome().tag(0);
      return "SELECT" + tag.substring(tag.lastIndexOf(' '));
    } finally {
      inserted.close();
    }
  }

  private Call call(Statement.Execute execute) {
    Query target = target(execute);
    List<SqlType> types = target.parameters();
    if (types.isEmpty()) { // PostgreSQL too passes over the arguments then
      return new Call(target, new Object[0]);
    }
    if (types.size() != execute.arguments().size()) {
      throw SqlError.SYNTAX.because("prepared statement %s takes %d arguments, not %d"
          .formatted(quote(execute.name()), types.size(), execute.arguments().size()));
    }
    return new Call(target, runner.withExtensions((catalog, frame) -> {
      @Nullable Object[] values = new Object[types.size()];
      for (int i = 0; i < values.length; i++) {
        SqlType type = catalog.present(types.get(i));
        Object value = new Arguments(catalog, frame).value(execute.arguments().get(i), type, i);
        values[i] = value == null ? null : DetachedType.detach(value, type, frame);
      }
      return values;
    }));
  }

  private Query target(Statement.Execute execute) {
    Query prepared = context.prepared.get(execute.name());
    ExplainOptions options = execute.explain();
    Statement syntax = prepared.statement.syntax;
    if (syntax instanceof Statement.Control || executesAnother(syntax)) {
      throw SqlError.NOT_SUPPORTED.because(
          "EXECUTE of an EXECUTE, or of a statement that controls the transaction, is not supported");
    }
    if (options == null) {
      return prepared;
    }
    if (!(syntax instanceof Statement.Data data)) {
      throw SqlError.NOT_SUPPORTED.because(
          "EXPLAIN of a statement without a plan is not supported");
    }
    return prepare(prepared.statement, new Statement.Explain(data, options), prepared.parameters());
  }

  /** Only a gateway can have prepared such a statement, which might name itself. */
  private static boolean executesAnother(Statement syntax) {
    return (syntax instanceof Statement.CreateTableAs create ? create.query() : syntax)
        instanceof Statement.Execute;
  }

  private Query prepare(SqlStatement whole, Statement part, List<SqlType> declared) {
    return requireNonNull(runner.prepare(whole.with(part), declared, true));
  }

  private Execution start(Call call, StatementRunner.@Nullable ParameterReader reader) {
    return requireNonNull(runner.run(call.query, call.values, reader, true));
  }
}
