package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatementScope;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.state.TransactionBlock;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.user.RoleStore;
import dev.belfry.sql.user.Users;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session that speaks SQL, with PostgreSQL's transaction rules. For one thread at a time; other
 * threads stop it through {@link #session()}.
 *
 * <p>{@link #query} and {@link #run} serve applications and the shell. The other methods are the
 * steps of PostgreSQL's protocol, for gateways. Every failure is a {@link BelfryException}, and
 * rolls back the statements since the last sync or, after BEGIN, leaves the transaction failed.
 */
public final class SqlSession implements AutoCloseable {
  /** Tools connect to it in order to make their own, so it is made when it is first asked for. */
  public static final String MAINTENANCE_DATABASE = "postgres";

  /** Where a session stands between statements. */
  public enum Status {
    IDLE,
    IN_TRANSACTION,
    FAILED
  }

  /** The shortest time-out there is, since zero is none. */
  private static final Duration NO_WAIT = Duration.ofNanos(1);

  private final SessionContext context;
  private final StatementRunner runner;
  private final TransactionBlock block;
  private final SessionActivity activity;

  private @Nullable RecentQueries recent;

  /** The result whose statement's clock is running. */
  private @Nullable Result running;

  /** Those that hold memory or extensions until they are closed. Mostly there is at most one. */
  private final List<Result> open = new ArrayList<>(1);

  private SqlSession(SessionContext context) {
    this.context = context;
    this.runner = new StatementRunner(context);
    this.block = context.block;
    this.activity = SessionActivity.of(context);
  }

  /** Opens a session with every right, as befits code that holds the engine itself. */
  public static SqlSession open(Belfry belfry, String database) {
    return open(belfry, database, Roles.HOST, true);
  }

  /** Opens a session with the rights of one of the {@link Users}, whom the caller has verified. */
  public static SqlSession open(Belfry belfry, String database, String user) {
    if (Users.of(belfry).find(user).isEmpty()) {
      throw SqlError.UNKNOWN_USER.because("there is no user " + SqlError.quote(user));
    }
    return open(belfry, database, user, false);
  }

  /**
   * Opens a session for code in this process that names a user, and needs no password. A name that
   * is no role gets every right, with a warning, so that a program keeps the user it had elsewhere.
   */
  public static SqlSession openInProcess(Belfry belfry, String database, String user) {
    Roles roles = new RoleStore(belfry).current();
    if (user.equals(Roles.HOST) || !roles.exists(user)) {
      SqlSession sql = open(belfry, database);
      if (!roles.exists(user)) {
        sql.block.warn("there is no role %s, so this session is that of %s, with every right"
            .formatted(SqlError.quote(user), SqlError.quote(Roles.HOST)));
      }
      return sql;
    } else if (!roles.attributesOf(user).contains("login")) {
      throw SqlError.UNKNOWN_USER.because("role " + SqlError.quote(user) + " may not log in");
    }
    return open(belfry, database, user, false);
  }

  private static synchronized void createMaintenanceDatabase(Belfry belfry) {
    if (!belfry.databases().contains(MAINTENANCE_DATABASE)) {
      belfry.createDatabase(MAINTENANCE_DATABASE);
    }
  }

  private static SqlSession open(Belfry belfry, String database, String user, boolean trusted) {
    Users.checkNotReserved(database);
    if (database.equals(MAINTENANCE_DATABASE)) {
      createMaintenanceDatabase(belfry);
    }
    Session session = belfry.database(database).openSession();
    try {
      SessionContext context = new SessionContext(belfry, session, user, trusted);
      context.roles.logIn();
      return new SqlSession(context);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Runs one statement and returns its rows. It commits unless a BEGIN came before. A value has the
   * class of its parameter's type, or is a number that fits that, or a string in its text form.
   */
  public List<List<@Nullable Object>> query(String statement, @Nullable Object... values) {
    List<SqlStatement> parsed = parse(statement);
    if (parsed.size() != 1) {
      fail();
      throw SqlError.SYNTAX.because("a query is one statement, not " + parsed.size());
    }
    Query query = prepare(parsed.get(0), List.of());
    List<List<@Nullable Object>> rows;
    try (Result result =
        guarded(() -> requireNonNull(start(query, values, this::fromJava, true)))) {
      rows = unlessAwaitingInput(result).toList();
    }
    commitImplicit();
    return rows;
  }

  /**
   * Runs a script and passes each statement's result to {@code results}. As in one message to
   * PostgreSQL, its statements are one transaction unless they say otherwise.
   */
  public void run(String script, Consumer<? super Result> results) {
    try (StatementScope request = session().beginRequest()) {
      for (SqlStatement statement : parse(script)) {
        try (Result result = execute(prepare(statement, List.of()))) {
          guarded(() -> {
            results.accept(result);
            return unlessAwaitingInput(result);
          });
          while (result.next()) {} // for the effects of the rows that were not read
        }
      }
    }
    commitImplicit();
  }

  /** Starts a live query at once, with values as for {@link #query}. The caller closes it. */
  public LiveFeed subscribe(String text, @Nullable Object... values) {
    List<SqlStatement> parsed = parse(text);
    LiveFeed feed = guarded(() -> {
      if (parsed.size() != 1 || !(parsed.get(0).syntax instanceof Statement.Select)) {
        throw SqlError.NOT_SUPPORTED.because("a live query is one SELECT, and cannot write");
      }
      Query query = prepare(parsed.get(0), List.of());
      StatementRunner.checkCount(query, values);
      return context.withinStatement(() -> new LiveFeed(context, query, values, this::fromJava));
    });
    commitImplicit();
    feed.start();
    return feed;
  }

  /** Checks a text's syntax and splits it into statements, which may be none. */
  public List<SqlStatement> parse(String text) {
    List<Parser.Parsed> all = guarded(() -> Parser.parse(text, context.beginText()::grow));
    return all.stream().map(one -> new SqlStatement(one, all.size() > 1)).toList();
  }

  /** What parsing and preparing this text would give, if it has come lately; else null. */
  public @Nullable Query recall(String text, List<SqlType> declared, boolean waits) {
    return guarded(() -> recent().sameAs(text, declared, waits));
  }

  /** The same for a text without parameters, which has come lately with other values. */
  public @Nullable FilledQuery recall(String text, boolean waits) {
    return guarded(() -> recent().like(text, waits));
  }

  private RecentQueries recent() {
    recent = recent == null ? new RecentQueries(context) : recent;
    return recent;
  }

  /**
   * Resolves a statement's names and types. Those declared {@code UNKNOWN} or not at all are
   * inferred.
   */
  public Query prepare(SqlStatement statement, List<SqlType> declared) {
    return guarded(() -> requireNonNull(runner.prepare(statement, declared, true)));
  }

  /**
   * Like {@link #prepare}, for an event loop: returns null if the plan is large, or names something
   * that an extension's next version may bring.
   */
  public @Nullable Query tryPrepare(SqlStatement statement, List<SqlType> declared) {
    try {
      return runner.prepare(statement, declared, false);
    } catch (RuntimeException e) {
      fail();
      throw e;
    }
  }

  /**
   * Starts a statement. Each value was read by its parameter's type, or has its class. It may wait.
   */
  public Result execute(Query query, @Nullable Object... values) {
    return guarded(() -> requireNonNull(start(query, values, null, true)));
  }

  /**
   * Like {@link #execute}, for an event loop: returns null, having done nothing, unless the
   * statement is short and need not wait for a lock. A commit's flush is left to
   * {@link Result#completion}.
   */
  public @Nullable Result tryExecute(Query query, @Nullable Object... values) {
    if (!StatementRunner.isShort(query)
        || (query.endsWork()
            && (context.cursors.delayCommit()
                || context.roles.delayCommit()
                || block.hasDeferredWork()))) {
      return null;
    }
    try {
      return StatementRunner.mayWrite(query) && !block.isFailed()
          ? startUnlessLocked(query, values)
          : start(query, values, null, false);
    } catch (RuntimeException e) {
      fail();
      throw e;
    }
  }

  /** Commits the statements since the last sync, unless a BEGIN holds them. Does not wait. */
  public CompletableFuture<Void> sync() {
    return sync(false);
  }

  /** The same, which if it {@code waits} does the commit's work itself and spares a hand-off. */
  public CompletableFuture<Void> sync(boolean waits) {
    stopClock();
    context.endText();
    return block.sync(waits);
  }

  /** Does to the transaction what any error does. For errors that arise outside this class. */
  public void fail() {
    if (running != null) {
      running.close();
    }
    stopClock();
    context.endText();
    try {
      block.fail();
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.CLOSED)) { // a closed session has been rolled back already
        throw e;
      }
    }
  }

  /** Whether a BEGIN is in force, and whether its transaction has failed. */
  public Status status() {
    return block.isFailed()
        ? Status.FAILED
        : block.isExplicit() ? Status.IN_TRANSACTION : Status.IDLE;
  }

  /**
   * The transaction that BEGIN has opened, for calls on the Java API within it; nothing outside
   * one. Only SQL may end it. Fails with {@code 25P02} if it has failed.
   */
  public Optional<WriteTransaction> transaction() {
    block.checkNotFailed();
    return block.isExplicit() ? Optional.of(block.transaction()) : Optional.empty();
  }

  /** If the session was closed because a time-out ran out, the failure that says which. */
  public Optional<BelfryException> expiry() {
    return block.clocks.expiry();
  }

  /** The engine's session: its id, its listener, and the way to cancel. */
  public Session session() {
    return context.session();
  }

  /** The time zone and the time by which values are read and printed. */
  public TextContext textContext() {
    return context;
  }

  /**
   * The types that there are now. Keep none but the core's, or its extension cannot be unloaded.
   */
  public static List<SqlType> types() {
    return InstalledExtensions.POINT.current().combined().types();
  }

  /** The type with this OID among those and a database's own. Do not keep it either. */
  public static Optional<SqlType> type(ReadTransaction transaction, int oid) {
    return requireNonNull(
        InstalledExtensions.withCatalog(() -> transaction, true, catalog -> catalog.type(oid)));
  }

  /** The same by its name in the catalog. */
  public static Optional<SqlType> type(ReadTransaction transaction, String name) {
    return requireNonNull(InstalledExtensions.withCatalog(
        () -> transaction, true, catalog -> catalog.type(null, name)));
  }

  /** What to declare a parameter as that a client knows by this OID, if there is such a type. */
  public static Optional<SqlType> parameterType(int oid) {
    return Catalog.isOfDatabase(oid)
        ? Optional.of(new DetachedType(oid))
        : Catalog.CORE
            .type(oid)
            .or(() -> InstalledExtensions.POINT.current().combined().type(oid))
            .map(DetachedType::of);
  }

  /** Sets what a setting starts as, and what RESET goes back to. */
  public void setDefault(String name, String value) {
    context.settings.setDefault(name, value);
  }

  /** The settings that clients follow and that have changed since the last call; at first, all. */
  public Map<String, String> takeChangedSettings() {
    return context.settings.takeChanged();
  }

  /** The installed extensions, with most of the columns of {@code Management.plugins}. */
  public static Report extensions() {
    return InstalledExtensions.report();
  }

  /** Those among the listener's notifications that the session's user may hear. */
  public List<Notification> audible(List<Notification> batch) {
    return context.feeds.filter(batch);
  }

  /** The notices and warnings since the last call. */
  public List<Notice> takeNotices() {
    return block.takeNotices();
  }

  /** The same, as their texts. */
  public List<String> takeWarnings() {
    return takeNotices().stream().map(notice -> notice.report().getMessage()).toList();
  }

  /** The statements and cursors that SQL has named. */
  public SqlNames names() {
    return new SqlNames(context);
  }

  /** Says where SQL finds the statements and portals that it has not named itself. */
  public void setNamedStatements(NamedStatements named) {
    context.named = named;
  }

  /** Rolls back and closes the session. May be called again. */
  @Override
  public void close() {
    try (Session session = session()) {
      if (recent != null) {
        recent.forgetAll();
      }
      List.copyOf(open).forEach(Result::close);
      context.cursors.closeAll();
      block.rollback();
    } finally {
      context.schemas.close();
    }
  }

  void forget(Result closed) {
    open.remove(closed);
  }

  void resume(Result result) {
    if (running != result) {
      context.beginStatement();
      running = result;
    }
  }

  void pause(Result result) {
    if (running == result) {
      stopClock();
    }
  }

  private @Nullable Result start(
      Query query,
      @Nullable Object[] values,
      StatementRunner.@Nullable ParameterReader reader,
      boolean waits) {
    Statement statement = query.statement.syntax;
    block.checkAdmits(statement);
    running = null;
    context.isInScript = query.statement.isInScript;
    context.beginStatement();
    activity.started(query.statement.text());
    Result result;
    if (statement instanceof Statement.Control control) {
      TransactionBlock.Step step = block.control(control, waits);
      result =
          new Result(this, query, Execution.of(Outcome.of(step.tag()), query), step.completion());
    } else {
      Execution execution = runner.run(query, values, reader, waits);
      if (execution == null) {
        stopClock();
        return null;
      }
      result = new Result(this, query, execution, TransactionBlock.DONE);
    }
    running = result;
    if (statement instanceof Statement.Data || statement instanceof Statement.Indirect) {
      open.add(result);
    }
    return result;
  }

  private @Nullable Result startUnlessLocked(Query query, @Nullable Object[] values) {
    Savepoint before = block.transaction().savepoint();
    session().setLockTimeout(NO_WAIT);
    try {
      Result result = start(query, values, null, false);
      before.release();
      return result;
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.LOCK_NOT_AVAILABLE)) {
        throw e;
      }
      before.rollback();
      before.release();
      stopClock();
      return null;
    } finally {
      session().setLockTimeout(context.settings.lockTimeout());
    }
  }

  private @Nullable Object fromJava(@Nullable Object value, SqlType type, int index) {
    return JavaValues.toParameter(value, type, "$" + (index + 1), context);
  }

  /** Refuses a COPY whose data nobody has given. */
  private Result unlessAwaitingInput(Result result) {
    if (result.isCopyIn() && result == running) {
      fail();
      throw SqlError.NOT_SUPPORTED.because(
          "COPY FROM STDIN is not supported here, for lack of input");
    }
    return result;
  }

  private void commitImplicit() {
    sync(true).join();
  }

  private void stopClock() {
    running = null;
    context.endStatement();
  }

  private <T extends @Nullable Object> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      fail();
      throw e;
    }
  }
}
