package dev.belfry.shell.command;

import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.sql.session.LiveFeed;
import dev.belfry.sql.session.Result;
import dev.belfry.sql.session.SqlSession;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * A session with the transaction that {@code session:begin} may have opened in it. Without one,
 * each command is a transaction. Commands that run at once take turns.
 */
public final class ShellSession {
  /** A command's work in a transaction. */
  public interface Work<T, R> {
    /** Does the work. */
    R apply(T transaction) throws IOException;
  }

  private final String name;
  private final SqlSession sql;
  private final Session session;
  private final ReentrantLock turn = new ReentrantLock();
  private volatile boolean inTransaction;

  ShellSession(String name, SqlSession sql) {
    this.name = name;
    this.sql = sql;
    this.session = sql.session();
    sql.setDefault("application_name", "shell " + name);
  }

  /** The database that it works in. */
  public Database database() {
    return session.database();
  }

  /** Reads in the open transaction, or else apart from the session so that it holds nobody up. */
  public <R> R read(Work<ReadTransaction, R> work) throws IOException {
    if (!inTransaction()) {
      try (ReadTransaction transaction = database().beginRead()) {
        return work.apply(transaction);
      }
    }
    return write(work::apply);
  }

  /** Writes all or nothing, in the open transaction or in a new one that it commits. */
  <R> R write(Work<WriteTransaction, R> work) throws IOException {
    takeTurn();
    try {
      WriteTransaction begun = sql.transaction().orElse(null);
      if (begun != null) {
        return underSavepoint(begun, work);
      }
      try (WriteTransaction transaction = session.beginWrite(Isolation.READ_COMMITTED)) {
        R result = work.apply(transaction);
        ShellFailure.checkCancelled();
        transaction.commit();
        return result;
      }
    } finally {
      turn.unlock();
    }
  }

  /** Runs SQL, whose BEGIN and COMMIT are those of {@code session:begin} and {@code commit}. */
  void sql(String script, Consumer<Result> results) throws IOException {
    takeTurn();
    try {
      sql.run(script, results);
    } finally {
      inTransaction = sql.status() != SqlSession.Status.IDLE;
      turn.unlock();
    }
  }

  /** Starts a live query with this session's settings. The caller closes it. */
  LiveFeed subscribe(String query, List<String> values) throws IOException {
    takeTurn();
    try {
      return sql.subscribe(query, values.toArray());
    } finally {
      turn.unlock();
    }
  }

  void begin(Isolation isolation) throws IOException {
    if (inTransaction) {
      throw new ShellFailure("session \"%s\" is already in a transaction".formatted(name));
    }
    sql("BEGIN ISOLATION LEVEL " + isolation.name().replace('_', ' '), result -> {});
  }

  void end(boolean commit) throws IOException {
    if (!inTransaction) {
      throw new ShellFailure(
          "session \"%s\" has no transaction. Start one with session:begin.".formatted(name));
    }
    String command = commit ? "COMMIT" : "ROLLBACK";
    sql(command, result -> {
      if (!result.tag().equals(command)) {
        throw new ShellFailure("the transaction had failed, so it was rolled back");
      }
    });
  }

  /** Takes the warnings that its commits have raised, unless another command is at work. */
  List<String> takeWarnings() {
    if (!turn.tryLock()) {
      return List.of();
    }
    try {
      return sql.takeWarnings();
    } finally {
      turn.unlock();
    }
  }

  boolean inTransaction() {
    return inTransaction;
  }

  boolean isClosed() {
    return session.isClosed();
  }

  String name() {
    return name;
  }

  int id() {
    return session.id();
  }

  Listener listener() {
    return session.listener();
  }

  void close() {
    session.close();
  }

  private static <R> R underSavepoint(WriteTransaction transaction, Work<WriteTransaction, R> work)
      throws IOException {
    Savepoint before = transaction.savepoint();
    boolean done = false;
    try {
      R result = work.apply(transaction);
      done = true;
      return result;
    } finally {
      if (!done) {
        before.rollback();
      }
      before.release();
    }
  }

  private void takeTurn() throws InterruptedIOException {
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("cancelled");
    }
  }
}
