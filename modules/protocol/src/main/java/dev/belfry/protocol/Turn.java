package dev.belfry.protocol;

import dev.belfry.api.StatementScope;
import dev.belfry.protocol.message.Replies;
import dev.belfry.sql.session.SqlSession;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What a conversation's tasks work with, and what the thread that runs them allows. */
final class Turn {
  /** The statements that one turn may run on an event loop, about a millisecond's worth. */
  private static final int STATEMENTS_ON_LOOP = 128;

  /** Slower statements end the turn sooner. */
  private static final long NANOS_ON_LOOP = 5_000_000;

  /** A transaction that has run for this long may have too much to commit on an event loop. */
  private static final long LONG_TRANSACTION_NANOS = 10_000_000;

  /** Whose thread takes a turn. */
  enum Runner {
    LOOP,
    LOAN,
    WORKER,
    CLIENT
  }

  final SqlSession sql;
  final Inbox inbox;
  final Replies out;
  private final Runnable send;
  private Runner runner = Runner.LOOP;
  private int statements;
  private long beganNanos;

  /** How long the open transaction's earlier turns have taken. */
  private long transactionNanos;

  private @Nullable StatementScope request;

  /**
   * Whether a long statement has run since the last {@link #sync}, whose commit may be long too.
   */
  private boolean heavy;

  private @Nullable CompletableFuture<Void> syncing;
  private CompletableFuture<Void> awaited = CompletableFuture.completedFuture(null);

  Turn(SqlSession sql, Inbox inbox, Replies out, Runnable send) {
    this.sql = sql;
    this.inbox = inbox;
    this.out = out;
    this.send = send;
  }

  void begin(Runner next) {
    runner = next;
    statements = 0;
    beganNanos = System.nanoTime();
  }

  /** Ends a turn that leaves a transaction or a request open. */
  void endWithinTransaction() {
    transactionNanos += System.nanoTime() - beganNanos;
  }

  void transactionEnded() {
    transactionNanos = 0;
  }

  boolean isTransactionLong() {
    return transactionNanos > LONG_TRANSACTION_NANOS;
  }

  /** From now until the server waits for the client, no cancel is forgotten. */
  void beginRequest() {
    if (request == null) {
      request = sql.session().beginRequest();
    }
  }

  void checkNotCancelled() {
    if (request != null) {
      request.check();
    }
  }

  void endRequest() {
    if (request != null) {
      request.close();
      request = null;
    }
  }

  /** Whether it may take a step that could take any time. */
  boolean mayBlock() {
    return runner != Runner.LOOP;
  }

  /** Whether it may take one that is known to. */
  boolean mayWait() {
    return runner == Runner.WORKER || runner == Runner.CLIENT;
  }

  void countStatement() {
    boolean late = !mayBlock() && System.nanoTime() - beganNanos > NANOS_ON_LOOP;
    statements = late ? STATEMENTS_ON_LOOP : statements + 1;
  }

  boolean isSpent() {
    return out.isFull() || (!mayBlock() && statements >= STATEMENTS_ON_LOOP);
  }

  /** Sends what the client is owed before a statement that may take any time. */
  void beforeBlocking() {
    heavy = true;
    if (out.isUrgent()) {
      send.run();
    }
  }

  /** Whether the client sees a transaction block, failed or not. */
  boolean isInBlock() {
    return status() != 'I';
  }

  char status() {
    return switch (sql.status()) {
      case IDLE -> 'I';
      case IN_TRANSACTION -> 'T';
      case FAILED -> 'E';
    };
  }

  /** Ends the implicit transaction, if there is one. Null once that is durable. */
  @Nullable
  Pause sync() {
    if (syncing == null) {
      if ((heavy || isTransactionLong()) && !mayBlock() && !isInBlock()) {
        return Pause.THREAD;
      }
      heavy = false;
      syncing = sql.sync(runner == Runner.CLIENT);
    }
    CompletableFuture<Void> commit = syncing;
    if (!commit.isDone()) {
      awaited = commit;
      return Pause.COMMIT;
    }
    syncing = null;
    return await(commit);
  }

  /** Null once a commit has succeeded; throws if it has failed. */
  @Nullable
  Pause await(CompletableFuture<Void> commit) {
    if (!commit.isDone()) {
      awaited = commit;
      return Pause.COMMIT;
    }
    try {
      commit.join();
      return null;
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  CompletableFuture<Void> awaited() {
    return awaited;
  }
}
