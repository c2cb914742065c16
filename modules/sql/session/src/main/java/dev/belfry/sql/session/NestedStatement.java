package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.spi.PreparedSql;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.Scrolling;
import dev.belfry.sql.syntax.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a routine. Its variables are its parameters, each at the index of its number. */
final class NestedStatement implements PreparedSql {
  private record Bound(Query query, VariableUse use) {}

  private final SqlStatement statement;
  private final SessionContext context;
  private final SessionSql sql;
  private final StatementRunner runner;
  private @Nullable Bound kept;

  /** The type of the rows of the plan whose columns these are. */
  private List<ResultColumn> columns = List.of();

  private RowType rowType = RowType.anonymous(List.of());

  NestedStatement(SqlStatement statement, SessionContext context, SessionSql sql) {
    this.statement = statement;
    this.context = context;
    this.sql = sql;
    this.runner = new StatementRunner(context);
  }

  @Override
  public SqlRows run(SqlVariables variables) {
    context.checkStatement();
    if (!(statement.syntax instanceof Statement.Select
        || statement.syntax instanceof Statement.Write)) {
      checkAllowed();
    }
    if (statement.syntax instanceof Statement.SetModes modes) {
      return new NestedRows(
          new Execution(
              Outcome.of(context.block.control(modes, true).tag()), List.of(), null, List.of()),
          this,
          null);
    } else if (!(statement.syntax instanceof Statement.Data)) {
      return runOnce(statement, variables);
    }
    for (Bound bound = kept; ; bound = bind(variables)) {
      @Nullable
      Object @Nullable [] values = bound == null
          ? null
          : bound.use.read(variables, bound.query.parameters().size());
      if (bound == null || values == null) {
        continue;
      }
      CompiledStatement plan = bound.query.compiled();
      if (plan != null && plan.executable().writes() && sql.isReadOnly()) {
        throw notVolatile();
      }
      Execution started = plan == null ? null : start(bound.query, plan, values);
      if (started != null) {
        return new NestedRows(started, this, requireNonNull(plan).executable());
      }
    }
  }

  /** Null if the plan is out of date. */
  private @Nullable Execution start(
      Query query, CompiledStatement plan, @Nullable Object[] values) {
    context.lentView = sql.viewFor(!plan.dependencies().tables().isEmpty());
    try {
      return runner.run(query, values, null, false);
    } finally {
      context.lentView = null;
    }
  }

  @Override
  public String openCursor(
      SqlVariables variables, @Nullable String name, @Nullable Boolean scrolls) {
    Statement syntax = statement.syntax;
    if (!(syntax instanceof Statement.Data data)
        || syntax instanceof Statement.CopyFrom
        || syntax instanceof Statement.CopyTo) {
      throw SqlError.BAD_CURSOR_DEFINITION.because("a cursor needs a statement that gives rows");
    }
    String cursor = name != null ? name : context.cursors.freeName();
    Scrolling scrolling =
        scrolls == null ? Scrolling.WHILE_CHEAP : scrolls ? Scrolling.ALWAYS : Scrolling.NEVER;
    Statement.Data query =
        data instanceof Statement.Select select ? new Statement.CursorQuery(select.query()) : data;
    runOnce(
            statement.with(new Statement.Declare(cursor, false, scrolling, false, query)),
            variables)
        .close();
    return cursor;
  }

  /** The columns that it would give. Only a statement with a plan is looked at. */
  List<ResultColumn> describe(SqlVariables variables) {
    return statement.syntax instanceof Statement.Data ? describe(bind(variables).query) : List.of();
  }

  /** A query's own columns have only stand-ins for some types. */
  private static List<ResultColumn> describe(Query query) {
    CompiledStatement plan = query.compiled();
    return plan == null ? query.columns() : plan.columns();
  }

  RowType rowTypeOf(List<ResultColumn> given) {
    @SuppressWarnings("ReferenceEquality") // a plan gives the same list at each run
    boolean isKnown = given == columns;
    if (!isKnown) {
      rowType = RowType.anonymous(given.stream()
          .map(column -> new RowType.Field(column.name(), column.type(), column.modifier()))
          .toList());
      columns = given;
    }
    return rowType;
  }

  SessionContext context() {
    return context;
  }

  SessionSql sql() {
    return sql;
  }

  private Bound bind(SqlVariables variables) {
    VariableUse use = new VariableUse(variables);
    Bound bound = new Bound(prepare(statement.using(use)), use);
    use.end();
    kept = bound;
    return bound;
  }

  private SqlRows runOnce(SqlStatement one, SqlVariables variables) {
    VariableUse use = new VariableUse(variables);
    Query query = prepare(one.using(use));
    @Nullable
    Object[] values = requireNonNull(use.read(variables, query.parameters().size()));
    return new NestedRows(
        SessionSql.unplaced(() -> requireNonNull(runner.run(query, values, null, true))),
        this,
        null);
  }

  private Query prepare(SqlStatement one) {
    return SessionSql.unplaced(() -> requireNonNull(runner.prepare(one, List.of(), true)));
  }

  private void checkAllowed() {
    Statement syntax = statement.syntax;
    if ((syntax instanceof Statement.Control && !(syntax instanceof Statement.SetModes))
        || syntax instanceof Statement.CopyFrom
        || syntax instanceof Statement.CopyTo) {
      throw SqlError.NOT_SUPPORTED.because(
          "a routine cannot run COPY, or control its transaction through SQL");
    } else if (syntax instanceof Statement.CreateDatabase
        || syntax instanceof Statement.DropDatabase
        || syntax instanceof Statement.AlterSystem
        || syntax instanceof Statement.DiscardAll
        || (syntax instanceof Statement.Maintain maintain && maintain.command().equals("VACUUM"))) {
      throw SqlError.ACTIVE_TRANSACTION.because(
          quote(statement.text()) + " cannot run inside a routine");
    } else if (sql.isReadOnly()
        && !(syntax instanceof Statement.Fetch || syntax instanceof Statement.Forget)) {
      throw notVolatile();
    }
  }

  private BelfryException notVolatile() {
    return SqlError.NOT_SUPPORTED.because(
        "only a VOLATILE function can run " + quote(statement.text()));
  }
}
