package dev.belfry.engine.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.LockWait;
import dev.belfry.api.NotificationSource;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Reservation;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatementScope;
import dev.belfry.api.TemporaryFile;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.lock.AdvisoryLocks;
import dev.belfry.engine.lock.LockOwner;
import dev.belfry.engine.memory.MemoryAccount;
import dev.belfry.engine.track.HeldVersion;
import dev.belfry.engine.transaction.Caller;
import dev.belfry.engine.transaction.DrawnValues;
import dev.belfry.engine.transaction.Workspace;
import dev.belfry.notify.NotifySession;
import dev.belfry.notify.SessionOwner;
import dev.belfry.spi.log.Leadership;
import dev.belfry.storage.commit.Proposer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session: its options, its one transaction at a time, and the ways to stop that. */
final class EngineSession implements Session, Caller, SessionOwner {
  private static final String DEPOSED =
      "this member is no longer the cluster's leader, and the session's transaction and locks have ended";

  final Sessions sessions;
  final NotifySession notifications;

  /** Held during each call on a transaction. */
  final ReentrantLock mutex = new ReentrantLock();

  /** Spares most calls a thread-local. A thread that runs a filter has set it itself. */
  boolean hasFiltered;

  private final int id;
  private final MemoryAccount memory;
  private final EngineDatabase database;

  /** Whether the session was opened for one transaction, and closes with it. */
  private final boolean singleUse;

  // Each of these is made at its first use, since many sessions only listen.
  private @Nullable SessionRules rules;
  private @Nullable DrawnValues drawnValues;
  private volatile @Nullable SessionLocks locks;

  private SessionOptions options;
  private SessionIdentity identity = SessionIdentity.NONE;
  private volatile @Nullable EngineReadTransaction transaction;
  private volatile @Nullable Statement scope;
  private @Nullable Request request;
  private @Nullable Statement call;
  private volatile int cancels;
  private volatile boolean closed;

  /** Why it was closed, if neither its user nor an operator did that. */
  private volatile @Nullable BelfryException ending;

  /** The leadership under which it has last worked, if it has. */
  private volatile @Nullable Leadership ledUnder;

  EngineSession(Sessions sessions, int id, EngineDatabase database, boolean singleUse) {
    this.sessions = sessions;
    this.id = id;
    this.database = database;
    this.singleUse = singleUse;
    this.options = sessions.defaults;
    this.memory = sessions.resources.memory.openAccount();
    this.notifications = sessions.hub.openSession(id, database.id, this);
  }

  @Override
  public int id() {
    return id;
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public long databaseId() {
    return database.id;
  }

  @Override
  public Listener listener() {
    return notifications.listener();
  }

  @Override
  public void attach(NotificationSource source) {
    notifications.attach(source);
  }

  @Override
  public void wakeListener() {
    notifications.wakeListener();
  }

  @Override
  public Reservation reserve(String purpose) {
    return memory.reserve(purpose);
  }

  @Override
  public TemporaryFile createTemporaryFile() {
    TemporaryFile file = sessions.resources.temporarySpace.create(id);
    if (closed) { // either this sees the close, or the close sees the file
      file.close();
      checkOpen();
    }
    return file;
  }

  @Override
  public void declareCallbacksNonBlocking() {
    notifications.declareCallbacksNonBlocking();
  }

  @Override
  public DrawnValues drawnValues() {
    drawnValues = drawnValues == null ? new DrawnValues() : drawnValues;
    return drawnValues;
  }

  @Override
  public OptionalLong currentValue(long sequenceOid) {
    return drawnValues().of(sequenceOid);
  }

  @Override
  public OptionalLong lastSequence() {
    return drawnValues().lastSequence();
  }

  @Override
  public void forgetSequences() {
    drawnValues().clear();
  }

  @Override
  public List<String> takeWarnings() {
    return notifications.takeWarnings();
  }

  // Options

  SessionOptions options() {
    return options;
  }

  SessionGroup group() {
    return database.group;
  }

  String label() {
    return identity.label().isEmpty() ? group().label : identity.label();
  }

  @Override
  public void setLabel(String label) {
    identity = identity.labelled(label);
  }

  @Override
  public String user() {
    return identity.user();
  }

  @Override
  public void setUser(String user) {
    identity = identity.workingFor(user);
  }

  /** Its first user; empty if it has none. */
  String login() {
    return Objects.requireNonNullElse(identity.login(), "");
  }

  @Override
  public void setRuleEnforcer(RuleEnforcer enforcer) {
    rules().set(enforcer);
  }

  SessionRules rules() {
    rules = rules == null ? new SessionRules() : rules;
    return rules;
  }

  @Override
  public void setLockTimeout(Duration timeout) {
    options = options.withLockTimeout(timeout);
  }

  @Override
  public void setStatementTimeout(Duration timeout) {
    options = options.withStatementTimeout(timeout);
  }

  @Override
  public void setSynchronousCommit(boolean synchronous) {
    options = options.withSynchronousCommit(synchronous);
  }

  @Override
  public void setScanWorkers(int workers) {
    options = options.withScanWorkers(workers);
  }

  // Transactions

  @Override
  public ReadTransaction beginRead() {
    return begin(new EngineReadTransaction(this, Isolation.REPEATABLE_READ));
  }

  @Override
  public WriteTransaction beginWrite(Isolation isolation) {
    return begin(new EngineWriteTransaction(this, isolation));
  }

  @Override
  public WriteTransaction beginAt(DatabaseSnapshot snapshot) {
    EngineWriteTransaction begun =
        begin(new EngineWriteTransaction(this, Isolation.REPEATABLE_READ));
    try {
      begun.pinTo((HeldVersion) snapshot);
      return begun;
    } catch (RuntimeException e) {
      begun.close();
      throw e;
    }
  }

  /**
   * Waiting for an asynchronous commit keeps this session's commits, and what it reads, in order.
   */
  private <T extends EngineReadTransaction> T begin(T next) {
    EngineReadTransaction previous = transaction;
    if (previous != null && !previous.awaitCommit()) {
      throw new BelfryException(
          SqlState.ACTIVE_TRANSACTION, "session " + id + " is already in a transaction");
    }
    next.leadership = takeLeadership();
    notifications.transactionStarted();
    transaction = next;
    if (closed) { // either this sees the close, or the close sees the transaction
      next.close();
      checkOpen();
    }
    return next;
  }

  /** Called once per transaction, when it holds nothing any more. */
  void transactionEnded() {
    releaseAdvisoryLocksTo(0);
    notifications.transactionEnded();
    transaction = null;
    if (singleUse || closed) {
      close();
    }
  }

  boolean isSingleUse() {
    return singleUse;
  }

  boolean isInTransaction() {
    return transaction != null;
  }

  List<Integer> blockingSessions() {
    SessionLocks own = locks;
    return own == null ? List.of() : sessions.resources.locks.blockingSessions(own.owner);
  }

  // Clusters

  /** That under which new work goes on; null without a cluster, or on a follower. */
  @Nullable
  Leadership takeLeadership() {
    Proposer proposer = sessions.proposer;
    if (proposer == null) {
      return null;
    }
    Leadership now = proposer.leadership();
    endIfDeposed();
    ledUnder = now;
    return now;
  }

  /** Fails, and closes the session, if this member is no longer the leader that it was. */
  void confirm(@Nullable Leadership leadership) {
    if (leadership != null && !leadership.confirm()) {
      end(DEPOSED);
      checkOpen();
    }
  }

  @Override
  public boolean isOnFollower() {
    if (sessions.proposer == null) {
      return false;
    }
    EngineReadTransaction open = transaction;
    return (open == null ? takeLeadership() : open.leadership) == null;
  }

  @Override
  public void checkNotOnFollower() {
    if (isOnFollower()) {
      var unused = requireNonNull(sessions.proposer).require(null);
    }
  }

  /** Whether it is in a transaction that has not begun to commit. */
  boolean isWorking() {
    EngineReadTransaction open = transaction;
    return open != null && open.active;
  }

  /** One that holds nothing, and has not chosen this member for its role, may go on reading. */
  void endIfDeposed() {
    Leadership last = ledUnder;
    if (last != null
        && last.isOver()
        && (identity.login() != null || isWorking() || !heldAdvisoryLocks().isEmpty())) {
      end(DEPOSED);
    }
  }

  void end(String reason) {
    BelfryException error = new BelfryException(
        SqlState.CLOSED, "session %d has been closed: %s".formatted(id, reason));
    if (!closed) {
      ending = error;
    }
    beginClosing();
    notifications.close(error);
    if (!mutex.isHeldByCurrentThread()) { // never under a call of its own; its user closes it
      close();
    }
  }

  // Advisory locks

  @Override
  public LockOwner lockOwner() {
    return locks().owner;
  }

  SessionLocks locks() {
    SessionLocks own = locks;
    if (own == null) {
      own = new SessionLocks(this);
      locks = own;
    }
    return own;
  }

  private @Nullable AdvisoryLocks advisory() {
    SessionLocks own = locks;
    return own == null ? null : own.advisory();
  }

  @Override
  public boolean lock(AdvisoryLock lock, LockWait wait) {
    EngineReadTransaction last = transaction;
    if (last != null) {
      last.awaitCommit(); // whose end could let go of the key just as this finds it held
    }
    Leadership leadership = last != null && last.active ? last.leadership : takeLeadership();
    confirm(leadership);
    boolean granted;
    mutex.lock();
    try {
      beginCall();
      granted = locks().lock(lock, true, wait);
    } finally {
      mutex.unlock();
    }
    confirm(leadership); // The holder may have let go only because the leadership has ended.
    return granted;
  }

  @Override
  public boolean unlock(AdvisoryLock lock) {
    AdvisoryLocks held = advisory();
    return held != null && held.unlock(lock);
  }

  @Override
  public void unlockAll() {
    withAdvisoryLocks(AdvisoryLocks::unlockAll);
  }

  int advisoryMark() {
    AdvisoryLocks held = advisory();
    return held == null ? 0 : held.mark();
  }

  void releaseAdvisoryLocksTo(int mark) {
    AdvisoryLocks held = advisory();
    if (held != null) {
      held.releaseTo(mark);
    }
  }

  List<AdvisoryLock> heldAdvisoryLocks() {
    AdvisoryLocks held = advisory();
    return held == null ? List.of() : held.held();
  }

  private void withAdvisoryLocks(Consumer<AdvisoryLocks> work) {
    AdvisoryLocks held = advisory();
    if (held != null) {
      work.accept(held);
    }
  }

  // Statements

  @Override
  public StatementScope beginStatement() {
    Statement begun = new Statement(this);
    scope = begun;
    return begun;
  }

  @Override
  public StatementScope beginRequest() {
    Request begun = new Request(cancels);
    request = begun;
    return begun;
  }

  private final class Request implements StatementScope {
    final int cancelsAtStart;

    Request(int cancelsAtStart) {
      this.cancelsAtStart = cancelsAtStart;
    }

    @Override
    public void check() {
      if (cancels != cancelsAtStart) {
        throw Statement.cancelled();
      }
    }

    @Override
    public void close() {
      if (request == this) {
        request = null;
      }
    }
  }

  @Nullable
  Statement scope() {
    return scope;
  }

  void endScope(Statement ended) {
    if (scope == ended) {
      scope = null;
    }
  }

  /** Starts the statement of one call on a transaction, unless that call is within another. */
  void beginCall() {
    if (mutex.getHoldCount() == 1) {
      call = new Statement(this);
    }
  }

  @Override
  public Statement statement() {
    return call == null ? new Statement(this) : call;
  }

  @Override
  public long remainingNanos(long waitedNanos, String target) {
    Statement open = scope;
    long forStatement = (open == null ? statement() : open).remainingNanos();
    long timeoutNanos = options.lockTimeoutNanos();
    if (timeoutNanos == 0) {
      return forStatement;
    }
    if (waitedNanos >= timeoutNanos) {
      throw new BelfryException(
          SqlState.LOCK_NOT_AVAILABLE,
          "gave up waiting for %s at the lock time-out of %d ms"
              .formatted(target, NANOSECONDS.toMillis(timeoutNanos)));
    }
    return Math.min(forStatement, timeoutNanos - waitedNanos);
  }

  // Stopping

  /** The cancels that do not concern a statement which begins now. */
  int settledCancels() {
    Request open = request;
    return open == null ? cancels : open.cancelsAtStart;
  }

  int cancels() {
    return cancels;
  }

  @Override
  public void cancel() {
    synchronized (this) {
      cancels++;
    }
    wake();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  void checkOpen() {
    if (closed) {
      BelfryException reason = ending;
      throw new BelfryException(
          SqlState.CLOSED,
          reason == null ? "session " + id + " has been closed" : reason.getMessage());
    }
  }

  /** What to throw for a failure: a store that was closed under a call is a reason to retry. */
  BelfryException explain(BelfryException failure, @Nullable Workspace workspace) {
    if (workspace != null && !closed && failure.code().equals(SqlState.CLOSED)) {
      try {
        workspace.checkStorage();
      } catch (BelfryException retryable) {
        return retryable;
      }
    }
    return failure;
  }

  BelfryException explain(BelfryException failure) {
    return explain(failure, workspace());
  }

  /** Makes any running call give up, without waiting for it. */
  void beginClosing() {
    closed = true;
    wake();
  }

  @Override
  public void close() {
    FilterGuard.checkOutsideFilterOf(this);
    beginClosing();
    EngineReadTransaction open = transaction;
    if (open != null) {
      open.abandon();
    }
    notifications.close();
    if (transaction == null) { // else it is committing, and its end comes back here
      withAdvisoryLocks(AdvisoryLocks::close);
      memory.close();
      sessions.resources.temporarySpace.closeFilesOf(id);
      sessions.remove(this);
    }
  }

  /** Waits for the asynchronous commit that a closed session may have left under way. */
  void awaitLastCommit() {
    EngineReadTransaction last = transaction;
    if (closed && last != null) {
      last.awaitCommit();
    }
  }

  /** Whether it is closed and holds nothing, though it may not have been removed yet. */
  boolean hasEnded() {
    return closed && transaction == null;
  }

  private void wake() {
    SessionLocks own = locks;
    if (own != null
        && (!singleUse || transaction != null)) { // spares most closes the table's mutex
      sessions.resources.locks.wake(own.owner);
    }
  }

  private @Nullable Workspace workspace() {
    EngineReadTransaction open = transaction;
    return open == null ? null : open.workspaceIfUsed();
  }
}
