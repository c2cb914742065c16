package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.engine.transaction.Workspace;
import dev.belfry.notify.PreparedNotify;
import dev.belfry.notify.StagedNotify;
import dev.belfry.storage.commit.Storage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Takes a transaction from the call that commits it to the release of what it holds. */
final class TransactionCommitter {
  private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

  private final EngineWriteTransaction transaction;
  private final EngineSession session;

  TransactionCommitter(EngineWriteTransaction transaction) {
    this.transaction = transaction;
    this.session = transaction.session;
  }

  void commit() {
    transaction.runDeferred();
    enter();
    try {
      Storage.await(submit(true));
    } catch (BelfryException e) {
      throw session.explain(e);
    } finally {
      try {
        transaction.release();
        transaction.committedBy = Thread.currentThread();
      } finally {
        session.mutex.unlock();
      }
    }
  }

  CompletableFuture<Void> commitAsync() {
    try {
      transaction.runDeferred();
    } catch (BelfryException refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
    enter();
    try {
      CompletableFuture<Void> outcome;
      try {
        outcome = submit(false);
      } catch (RuntimeException refusal) {
        outcome = CompletableFuture.failedFuture(refusal);
      }
      return releaseAfter(outcome);
    } finally {
      session.mutex.unlock();
    }
  }

  private void enter() {
    transaction.enter();
    if (session.mutex.getHoldCount() > 1) {
      session.mutex.unlock();
      throw new BelfryException(
          SqlState.WRONG_STATE, "a transaction cannot commit from inside one of its own calls");
    }
    transaction.active = false;
  }

  /** A transaction with nothing to keep skips the log, and so never waits for another's flush. */
  private CompletableFuture<Void> submit(boolean callerBlocks) {
    transaction.closeCursorsFrom(0);
    Workspace workspace = transaction.workspaceIfUsed();
    StagedNotify staged = transaction.notificationsIfUsed();
    if (workspace != null && (workspace.hasChanges() || (staged != null && !staged.isEmpty()))) {
      workspace.checkSerializable();
    }
    boolean isForAllMembers =
        session.sessions.proposer != null && staged != null && staged.notifies();
    if ((workspace == null || !workspace.hasChanges()) && !isForAllMembers && publishUnlogged()) {
      return DONE;
    }
    Statement scope = session.scope();
    Statement statement = scope == null ? new Statement(session) : scope;
    Storage.Mode mode = new Storage.Mode(
        session.options().synchronousCommit(),
        callerBlocks,
        statement::checkCancelAndTimeout,
        transaction.leadership);
    long begun = session.sessions.rowCommits.begin();
    return session.sessions.rowCommits.end(
        begun, transaction.workspace().commit(transaction.notificationsIfUsed(), mode));
  }

  /** False, with nothing done, if one of the channels is retained. */
  private boolean publishUnlogged() {
    long begun = session.sessions.notifyCommits.begin();
    PreparedNotify prepared = prepareNotifications();
    if (prepared == null) {
      return true;
    }
    if (session.sessions.hub.publishUnless(prepared, session.sessions.retained)) {
      session.sessions.notifyCommits.end(begun);
      return true;
    }
    prepared.abort();
    return false;
  }

  private @Nullable PreparedNotify prepareNotifications() {
    StagedNotify staged = transaction.notificationsIfUsed();
    return staged == null || staged.isEmpty() ? null : staged.prepare();
  }

  /** The caller gets a future of its own, so that cancelling it cannot skip the release. */
  private CompletableFuture<Void> releaseAfter(CompletableFuture<Void> outcome) {
    CompletableFuture<Void> freed = new CompletableFuture<>();
    CompletableFuture<Void> reported = new CompletableFuture<>();
    transaction.released = freed;
    // What is over already has no dependent actions yet, and so needs no other thread.
    Executor reporter = outcome.isDone() ? Runnable::run : session.notifications::runCallback;
    var unused = outcome.whenComplete((nothing, failure) -> {
      try {
        transaction.release();
      } finally {
        freed.complete(null);
        if (failure == null) {
          reporter.execute(() -> reported.complete(null));
        } else {
          Throwable explained = explain(failure);
          reporter.execute(() -> reported.completeExceptionally(explained));
        }
      }
    });
    return reported;
  }

  private Throwable explain(Throwable failure) {
    Throwable cause = failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
    return cause instanceof BelfryException e
        ? session.explain(e, transaction.workspaceIfUsed())
        : cause;
  }
}
