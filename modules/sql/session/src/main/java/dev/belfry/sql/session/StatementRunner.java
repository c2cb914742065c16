package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.catalog.ExtensionLease;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.ResultRows;
import dev.belfry.sql.executor.definition.Definitions;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.ConstraintModes;
import dev.belfry.sql.executor.rules.Violations;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Prepares statements, keeps their plans current, and gives each kind to what runs it. */
record StatementRunner(SessionContext context) {
  private static final @Nullable Object[] NO_VALUES = {};

  /** How the engine refuses a read by a plan whose table has just changed. */
  private static final Set<String> OF_CHANGED_TABLES =
      Set.of(SqlState.UNKNOWN_OBJECT, SqlState.UNKNOWN_TABLE);

  private static final long BYTES_PER_SHOWN_VALUE = 64;

  /** Makes a parameter's value of what the caller gave. */
  interface ParameterReader {
    @Nullable
    Object read(@Nullable Object given, SqlType type, int index);
  }

  /** Without {@code waits}, it gives null if that may take long. */
  @Nullable
  Query prepare(SqlStatement statement, List<SqlType> declared, boolean waits) {
    context.block.checkAdmits(statement.syntax);
    if (statement.syntax instanceof Statement.Indirect) {
      return waits ? new IndirectStatements(context).prepare(statement, declared) : null;
    }
    if (!(statement.syntax instanceof Statement.Data)) {
      List<ResultColumn> columns = SessionCommands.columnsOf(statement.syntax);
      return new Query(statement, declared, columns, !columns.isEmpty());
    }
    CompiledStatement plan = CompiledStatement.of(statement, declared, context, waits);
    if (plan == null) {
      return null;
    }
    Query query = new Query(
        statement, plan.parameters(), plan.columns(), plan.executable().returnsRows());
    query.keep(plan);
    return query;
  }

  /** Whether it touches few rows, calls nothing slow, and has a plan if it needs one. */
  static boolean isShort(Query query) {
    Statement statement = query.statement.syntax;
    if (statement instanceof Statement.Data) {
      CompiledStatement plan = query.compiled();
      return plan != null && plan.isShort() && plan.hasCurrentExtensions();
    }
    if (statement instanceof Statement.End end) {
      return !end.chain();
    }
    if (statement instanceof Statement.Show show) {
      return ShownReport.named(show.name()).isEmpty();
    }
    return !(statement instanceof Statement.Definition
        || statement instanceof Statement.Indirect
        || statement instanceof Statement.ListenFrom
        || statement instanceof Statement.SetConstraints
        || statement instanceof Statement.Do
        || statement instanceof Statement.ChangeRights
        || statement instanceof Statement.Discard
        || statement instanceof Statement.LockTables
        || statement instanceof Statement.Administration);
  }

  /** A statement that has just lost its plan counts as writing, which is the safe guess. */
  static boolean mayWrite(Query query) {
    CompiledStatement plan = query.compiled();
    return plan == null
        ? query.statement.syntax instanceof Statement.Data
        : plan.executable().writes();
  }

  /**
   * Runs anything but a statement that controls the transaction. Without {@code waits}, it gives
   * null if the plan is out of date, since the next one may not be short.
   */
  @Nullable
  Execution run(
      Query query, @Nullable Object[] values, @Nullable ParameterReader reader, boolean waits) {
    checkCount(query, values);
    Statement statement = query.statement.syntax;
    if (statement instanceof Statement.Data) {
      return runPlan(query, values, reader, waits);
    }
    if (statement instanceof Statement.Indirect) {
      return new IndirectStatements(context).run(query, values, reader);
    }
    return statement instanceof Statement.Show show
        ? runShow(show, query)
        : Execution.of(runCommand(statement), query);
  }

  static void checkCount(Query query, @Nullable Object[] values) {
    if (values.length != query.parameters().size()) {
      throw SqlError.UNKNOWN_PARAMETER.because(
          "the statement has %d parameters, but %d values were given"
              .formatted(query.parameters().size(), values.length));
    }
  }

  private Execution runShow(Statement.Show show, Query query) {
    List<@Nullable Object[]> rows = new SessionCommands(context).show(show.name());
    Frame frame = new Frame(context, NO_VALUES);
    frame.reserve(BYTES_PER_SHOWN_VALUE * rows.size() * query.columns().size());
    return new Execution(
        Outcome.of("SHOW", ResultRows.of(rows)), query.columns(), frame, List.of());
  }

  private Outcome runCommand(Statement statement) {
    if (statement instanceof Statement.Definition definition) {
      if (definition instanceof Statement.Concurrently
          && (!context.isOwnTransaction() || context.routines().innermost() != null)) {
        throw SqlError.ACTIVE_TRANSACTION.because(
            "CONCURRENTLY cannot be used inside a transaction");
      }
      WriteTransaction transaction = context.transaction();
      context.block.checkWritable();
      return Outcome.of(
          define((catalog, frame) -> new Definitions(transaction, catalog, frame).run(definition)));
    } else if (statement instanceof Statement.SetConstraints set) {
      if (context.isOwnTransaction() && context.routines().innermost() == null) {
        context.block.warn("SET CONSTRAINTS has no effect outside a transaction");
      }
      return Outcome.of(withExtensions((catalog, frame) -> {
        ConstraintModes.set(set, catalog, frame);
        return "SET CONSTRAINTS";
      }));
    } else if (statement instanceof Statement.Do block) {
      context.transaction();
      return Outcome.of(withExtensions((catalog, frame) -> runBlock(block, catalog, frame)));
    } else if (statement instanceof Statement.ChangeRights change) {
      return Outcome.of(new RoleStatements(context).run(change.statement()));
    } else if (statement instanceof Statement.LockTables lock) {
      if (context.isOwnTransaction() && context.routines().innermost() == null) {
        throw SqlError.NO_TRANSACTION.because("LOCK TABLE can be used only after BEGIN");
      }
      return Outcome.of(withExtensions(
          (catalog, frame) -> new Definitions(context.transaction(), catalog, frame).lock(lock)));
    } else if (statement instanceof Statement.Administration administration) {
      return Outcome.of(new Administration(context).run(administration));
    }
    return statement instanceof Statement.Discard discard
        ? discard(discard.what())
        : new SessionCommands(context).run(statement);
  }

  /** Plans need no discarding: each is checked before it runs. */
  private Outcome discard(String what) {
    if (what.equals("TEMP")) {
      context.schemas.discardTemporary();
    } else if (what.equals("SEQUENCES")) {
      context.session().forgetSequences();
    }
    return Outcome.of("DISCARD " + what);
  }

  /** Does work that may create objects, which then belong to the user whose rights count. */
  <T> T define(BiFunction<StatementCatalog, Frame, T> work) {
    context.session().setUser(context.user());
    return DefaultPrivileges.around(context.transaction(), () -> withExtensions(work));
  }

  /** These statements have effects as they go, so they are never tried twice. */
  <T> T withExtensions(BiFunction<StatementCatalog, Frame, T> work) {
    try (ExtensionLease extensions = new ExtensionLease(InstalledExtensions.POINT);
        Frame frame = new Frame(context, NO_VALUES)) {
      return work.apply(
          new StatementCatalog(extensions, context::transaction, context.schemas::path), frame);
    }
  }

  private String runBlock(Statement.Do block, StatementCatalog catalog, Frame frame) {
    String name = block.language();
    Language language = catalog
        .language(name)
        .orElseThrow(() -> name.equals(SqlBody.LANGUAGE)
            ? SqlError.NOT_SUPPORTED.because("DO in language sql is not supported")
            : SqlError.UNKNOWN_OBJECT.because("there is no language " + quote(name)));
    try {
      context.routines().runBlock(() -> language.run(block.code(), frame));
    } catch (RuntimeException | LinkageError e) {
      throw e instanceof BelfryException known
          ? known
          : new BelfryException(
              SqlError.EXTERNAL_ROUTINE.code(), "language " + name + " failed: " + e, e);
    }
    return "DO";
  }

  /**
   * A reader holds no lock, so the index that it has just chosen may be dropped before its scan.
   */
  private @Nullable Execution runPlan(
      Query query, @Nullable Object[] values, @Nullable ParameterReader reader, boolean waits) {
    while (true) {
      CompiledStatement plan = leasedPlan(query, waits);
      if (plan == null) {
        return null;
      }
      Frame frame = null;
      Execution started = null;
      try {
        if (context.planObserver != null) {
          context.planObserver.accept(plan.dependencies());
        }
        frame = new Frame(context, parameterValues(values, plan.parameters(), reader));
        frame.readThrough(context.takeLentView());
        frame.recheckWith(() -> plan.dependencies().tablesStillHold(context.transaction()));
        started = new Execution(
            plan.executable().run(frame),
            plan.columns(),
            frame,
            plan.dependencies().leases());
        return started;
      } catch (BelfryException e) {
        boolean isOutdated = (frame != null && frame.isOutdated())
            || (OF_CHANGED_TABLES.contains(e.code()) && !plan.executable().writes());
        if (!isOutdated || plan.dependencies().tablesStillHold(context.transaction())) {
          throw frame == null ? e : Violations.censored(e, frame);
        }
      } finally {
        if (started == null) {
          new Execution(
                  Outcome.of(""), plan.columns(), frame, plan.dependencies().leases())
              .close();
        }
      }
    }
  }

  /** A plan for the tables and extensions as they are, with a lease on those that it calls. */
  private @Nullable CompiledStatement leasedPlan(Query query, boolean waits) {
    WriteTransaction transaction = context.block.transactionForQuery();
    for (CompiledStatement plan = query.compiled(); ; plan = replan(query)) {
      if (plan != null
          && plan.executable().writes()
          && !(context.schemas.usesTemporary()
              && plan.dependencies().writesOnlyTemporaryTables())) {
        context.block.checkWritable();
      }
      if (plan != null
          && plan.dependencies().tablesStillHold(transaction)
          && plan.suitsSizes(transaction)
          && plan.hasCurrentExtensions()
          && LeaseCount.tryAcquireAll(plan.dependencies().leases())) {
        return plan;
      }
      if (!waits) {
        return null;
      }
    }
  }

  private CompiledStatement replan(Query query) {
    CompiledStatement plan = query.planAgain(context);
    query.checkResultIsStill(plan.columns());
    query.keep(plan);
    return plan;
  }

  /** The array itself, unless some value has yet to be read. */
  @Nullable
  Object[] parameterValues(
      @Nullable Object[] given, List<SqlType> types, @Nullable ParameterReader reader) {
    @Nullable Object[] values = given;
    for (int i = 0; i < given.length; i++) {
      if (reader != null || given[i] instanceof DetachedType.Form) {
        values = values == given ? given.clone() : values;
        values[i] = given[i] instanceof DetachedType.Form form
            ? form.readAs(types.get(i), context)
            : requireNonNull(reader).read(given[i], types.get(i), i);
      }
    }
    return values;
  }
}
