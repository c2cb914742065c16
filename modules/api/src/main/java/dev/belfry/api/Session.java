package dev.belfry.api;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A series of transactions, one at a time, with the channels that they have listened to. For one
 * thread at a time, except that any may call {@link #id}, {@link #cancel}, {@link #listener},
 * {@link #isClosed} and {@link #close}.
 */
@ProviderType
public interface Session extends Transactional, AutoCloseable {
  /** A positive number that no other open session has. */
  int id();

  /** The database. */
  Database database();

  /** Receives what this session listens to. Closing it closes the session. */
  Listener listener();

  /** Has the listener also give what a source makes, in place of any earlier source. */
  void attach(NotificationSource source);

  /** Tells the listener that its source may have something new. Any thread may call this. */
  void wakeListener();

  /**
   * Begins a transaction that sees just a snapshot, its definitions included. It is for code that
   * takes a {@link WriteTransaction} but only reads: a commit fails with
   * {@link SqlState#READ_ONLY_TRANSACTION}.
   */
  WriteTransaction beginAt(DatabaseSnapshot snapshot);

  /** Sets the text by which operators know this session. */
  void setLabel(String label);

  /** Names the user who will own what this session creates; at first {@code belfry}. */
  void setUser(String user);

  /** Has this enforce the tables' rules for the session, in place of the usual provider. */
  void setRuleEnforcer(RuleEnforcer enforcer);

  /** Bounds each wait for a lock, which then fails with 55P03. Zero is no bound. */
  void setLockTimeout(Duration timeout);

  /** Bounds each statement, which then fails with {@link SqlState#CANCELLED}. Zero is no bound. */
  void setStatementTimeout(Duration timeout);

  /**
   * With false, a commit returns and notifies before it is flushed. A crash may then lose the last
   * fraction of a second of commits, each whole and in order.
   */
  void setSynchronousCommit(boolean synchronous);

  /** Forces this many workers on the session's scans, however small. With 0 their size decides. */
  void setScanWorkers(int workers);

  /**
   * Promises that this session's {@link Listener#onReady} callback, its subscriptions'
   * {@code execute} and the actions that depend on its {@link WriteTransaction#commitAsync} neither
   * block nor commit. They then run on the committing thread, which saves an event loop one
   * hand-off between threads, and every commit waits for them.
   */
  void declareCallbacksNonBlocking();

  /**
   * Makes the calls up to the scope's end one statement, with one time-out and one cancel. Outside
   * a scope, each call on a transaction is a statement, and a scan's lasts until its cursor ends.
   */
  StatementScope beginStatement();

  /**
   * Makes the statements up to the scope's end one request, such as a script. A cancel that arrives
   * between two of them fails the later ones. Each keeps its own time-out.
   */
  StatementScope beginRequest();

  /**
   * Takes an advisory lock until it has been {@linkplain #unlock unlocked} as often, or the session
   * is closed. False if another session has it and {@code wait} says to skip it.
   */
  boolean lock(AdvisoryLock lock, LockWait wait);

  /** Ends one hold that {@link #lock} has taken. False if there is none. */
  boolean unlock(AdvisoryLock lock);

  /** Ends all those. */
  void unlockAll();

  /** Fails the running statement or request, if there is one, with {@link SqlState#CANCELLED}. */
  void cancel();

  /**
   * Starts a reservation in the {@link MemoryBudget} for work of this session, which ends with the
   * session at the latest. Any thread may call this.
   *
   * @param purpose names the work in a refusal, as in "a sort"
   */
  Reservation reserve(String purpose);

  /** Creates a file that ends with the session at the latest. Any thread may call this. */
  TemporaryFile createTemporaryFile();

  /** The last value that this session has drawn from a sequence, or has set it to as drawn. */
  OptionalLong currentValue(long sequenceOid);

  /** The OID of the sequence that this session has last drawn from, also for a serial column. */
  OptionalLong lastSequence();

  /** Forgets what {@link #currentValue} and {@link #lastSequence} tell. */
  void forgetSequences();

  /** Takes the warnings that commits have raised, such as that the queue is half full. */
  List<String> takeWarnings();

  /**
   * Whether its open transaction, or else one that began now, could only read because this member
   * of a {@link Cluster} is not the leader.
   */
  boolean isOnFollower();

  /** Fails with {@link SqlState#READ_ONLY_TRANSACTION}, naming the leader, if it is so. */
  void checkNotOnFollower();

  /** Whether it has been closed, perhaps by an operator or with the engine. */
  boolean isClosed();

  /** Ends any running call, rolls back, and stops listening. Does nothing the second time. */
  @Override
  void close();
}
