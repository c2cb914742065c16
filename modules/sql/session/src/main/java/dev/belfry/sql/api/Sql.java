package dev.belfry.sql.api;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.session.SqlSession;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session that speaks SQL, with every right and with PostgreSQL's transaction rules. For one
 * thread at a time; other threads stop it through {@link #session()}. A statement may wait for
 * locks and for the disk.
 *
 * <p>Values have the classes of {@link dev.belfry.api.Type}. An array is a {@link List}, and a
 * value of an extension's type is its text, such as {@code 1 day 02:00:00} for an interval.
 *
 * <p>Every failure is a {@link BelfryException} with PostgreSQL's SQLSTATE. It rolls back what the
 * call has not committed or, after BEGIN, leaves the transaction failed until ROLLBACK.
 */
public final class Sql implements AutoCloseable {
  private final SqlSession sql;

  private Sql(SqlSession sql) {
    this.sql = sql;
  }

  /** Opens a session, which the caller closes. Fails with {@link SqlState#UNKNOWN_DATABASE}. */
  public static Sql open(Belfry belfry, String database) {
    return new Sql(SqlSession.open(belfry, database));
  }

  /**
   * Runs one statement and returns all its rows. It commits unless a BEGIN came before. The values
   * are those of {@code $1}, {@code $2} and so on. Each has the class of its parameter's type, or
   * is a number that fits that, or a string in its text form.
   */
  public List<List<@Nullable Object>> query(String statement, @Nullable Object... values) {
    return sql.query(statement, values);
  }

  /**
   * Runs a script and passes each statement's result to {@code results}, which may read any number
   * of rows without holding them all. The statements are one transaction unless they say otherwise.
   * What {@code results} throws fails the script, and reaches the caller.
   */
  public void run(String script, Consumer<? super SqlResult> results) {
    sql.run(script, result -> results.accept(new SqlResult(result)));
  }

  /**
   * Starts a live query, whose values are as for {@link #query}. It sees only what is committed,
   * and begins at once, whatever becomes of an open transaction. Fails with
   * {@link SqlState#NOT_SUPPORTED} if the query writes, locks, or uses a volatile function, the
   * clock or a system relation.
   */
  public LiveQuery subscribe(String query, @Nullable Object... values) {
    return new LiveQuery(sql.subscribe(query, values));
  }

  /** The same as a result that keeps itself current. It waits for the first rows. */
  public LiveResult keepCurrent(String query, @Nullable Object... values) {
    return new LiveResult(sql.subscribe(query, values));
  }

  /**
   * The transaction that BEGIN has opened, for calls on the Java API within it; nothing outside
   * one. Only SQL may end it. Fails with {@code 25P02} if it has failed.
   */
  public Optional<WriteTransaction> transaction() {
    return sql.transaction();
  }

  /** The engine's session: its id, the listener that LISTEN feeds, and the way to cancel. */
  public Session session() {
    return sql.session();
  }

  /** The notices and warnings since the last call, such as for a COMMIT outside a transaction. */
  public List<String> takeWarnings() {
    return sql.takeWarnings();
  }

  /** Rolls back and closes the session. May be called again. */
  @Override
  public void close() {
    sql.close();
  }
}
