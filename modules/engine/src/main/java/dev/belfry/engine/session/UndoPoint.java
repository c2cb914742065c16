package dev.belfry.engine.session;

import dev.belfry.api.DeferredWork;
import dev.belfry.engine.transaction.Mark;
import dev.belfry.engine.transaction.Workspace;
import dev.belfry.notify.StagedNotify;

/** A transaction as it stood at one moment. */
final class UndoPoint {
  private final EngineWriteTransaction transaction;
  private final Mark work;
  private final StagedNotify.Mark notified;
  private final long scans;
  private final int advisoryLocks;
  private final int deferredMark;

  UndoPoint(EngineWriteTransaction transaction) {
    this.transaction = transaction;
    StagedNotify notifications = transaction.notificationsIfUsed();
    notified = notifications == null ? StagedNotify.Mark.START : notifications.mark();
    scans = transaction.scansOpened();
    advisoryLocks = transaction.session.advisoryMark();
    Workspace workspace = transaction.workspaceIfUsed();
    work = workspace == null ? Mark.START : workspace.mark();
    DeferredWork deferred = transaction.deferred();
    deferredMark = deferred == null ? 0 : deferred.mark();
  }

  void restore() {
    if (!transaction.active) {
      return;
    }
    transaction.closeCursorsFrom(scans);
    transaction.session.releaseAdvisoryLocksTo(advisoryLocks);
    Workspace workspace = transaction.workspaceIfUsed();
    if (workspace != null) {
      workspace.rollbackTo(work);
    }
    StagedNotify notifications = transaction.notificationsIfUsed();
    if (notifications != null) {
      notifications.rollbackTo(notified);
    }
    DeferredWork deferred = transaction.deferred();
    if (deferred != null) {
      deferred.rollbackTo(deferredMark);
    }
  }

  /** Lets go of what only a return to this point would need. */
  void forget() {
    Workspace workspace = transaction.workspaceIfUsed();
    if (workspace != null && work != Mark.START) {
      workspace.forget(work);
    }
  }
}
