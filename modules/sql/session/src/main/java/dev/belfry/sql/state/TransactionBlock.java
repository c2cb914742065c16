package dev.belfry.sql.state;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.DeferredWork;
import dev.belfry.api.Isolation;
import dev.belfry.api.Reservation;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.Statement.Modes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's transaction states over the engine's transaction. Statements outside BEGIN share an
 * implicit transaction until the next sync, and BEGIN adopts it. An error ends an implicit one; an
 * explicit one goes back to its last savepoint at once, to free its locks, and counts as failed.
 */
public final class TransactionBlock {
  public static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

  private static final int MAX_SAVEPOINTS = 1_000_000;

  /** The heap that a savepoint takes, with its name and its part in the engine. */
  private static final int SAVEPOINT_BYTES = 384;

  /** The outcome of a statement that controls the transaction. */
  public record Step(String tag, CompletableFuture<Void> completion) {}

  /** Keeps something that ends with a transaction, or with a part of one. */
  public interface Observer {
    /** Finishes what needs the transaction. A failure rolls that back. */
    void committing();

    /** The commit has begun or ended. */
    void committed();

    /** Returns what stands for a commit that has begun, once this has acted on its outcome. */
    default CompletableFuture<Void> following(CompletableFuture<Void> commit) {
      return commit;
    }

    /** All that was done from this {@linkplain #moment moment} on is being rolled back. */
    void undone(long moment);
  }

  /** Its {@code heapBytes} include those of the savepoints before it. */
  private record Named(
      String name,
      Savepoint point,
      long moment,
      SessionSettings.State settings,
      boolean readOnly,
      long heapBytes) {}

  private final Session session;
  private final SessionSettings settings;
  private final List<Observer> observers;

  /** Does work that a cancel and the time-out can stop. */
  private final Consumer<Supplier<?>> asStatement;

  private final Reservation savepointMemory;
  private List<Named> savepoints = new ArrayList<>(0);
  public final PendingNotices notices;
  public final TransactionClocks clocks;
  private @Nullable WriteTransaction transaction;
  private SessionSettings.State settingsAtStart;
  private Isolation isolation = Isolation.READ_COMMITTED;
  private Instant start = Instant.EPOCH;
  private long moment;
  private boolean explicit;
  private boolean failed;
  private boolean readOnly;
  private boolean hasQueried;

  public TransactionBlock(
      Session session,
      SessionSettings settings,
      List<Observer> observers,
      Consumer<Supplier<?>> asStatement) {
    this.asStatement = asStatement;
    this.observers = observers;
    this.session = session;
    this.settings = settings;
    this.notices = new PendingNotices(settings);
    this.clocks = new TransactionClocks(settings, session);
    this.savepointMemory = session.reserve("the transaction's savepoints");
    this.settingsAtStart = settings.state();
  }

  /** The open transaction; an implicit one if there was none. */
  public WriteTransaction transaction() {
    if (transaction == null) {
      isolation = isolationNamed(settings.get(SessionSetting.DEFAULT_ISOLATION));
      readOnly = settings.get(SessionSetting.DEFAULT_READ_ONLY).equals("on");
      settingsAtStart = settings.state();
      hasQueried = false;
      start = Instant.now();
      transaction = session.beginWrite(isolation);
      clocks.busy();
    }
    return transaction;
  }

  /** The same, with the snapshot of REPEATABLE READ taken, as even a query of no table takes it. */
  public WriteTransaction transactionForQuery() {
    WriteTransaction open = transaction();
    hasQueried = true;
    if (isolation != Isolation.READ_COMMITTED) {
      var unused = open.findTable("");
    }
    return open;
  }

  /** Begins a transaction that reads a snapshot, until {@link #endSnapshot}. */
  public void beginAt(DatabaseSnapshot snapshot) {
    transaction = session.beginAt(snapshot);
    isolation = Isolation.REPEATABLE_READ;
    readOnly = true;
    explicit = true;
    hasQueried = true;
  }

  /** Ends that, and leaves the settings as they are. */
  public void endSnapshot() {
    settingsAtStart = settings.state();
    rollback();
  }

  /** Works in a transaction that somebody else has begun, and will end. */
  @SuppressWarnings("ReferenceEquality") // a transaction is its identity
  public void adopt(WriteTransaction other) {
    var unused = notices.take();
    if (other != transaction) {
      observers.forEach(observer -> observer.undone(0));
      settings.dropLocal();
      start = Instant.now();
      transaction = other;
      explicit = true;
    }
  }

  /** Whether the commit has constraints to check or triggers to fire. */
  public boolean hasDeferredWork() {
    return transaction != null
        && transaction.unchecked().deferred().filter(DeferredWork::isPending).isPresent();
  }

  public boolean isOpen() {
    return transaction != null;
  }

  public boolean isExplicit() {
    return explicit;
  }

  public boolean isFailed() {
    return failed;
  }

  /** A number that goes up with each savepoint. */
  public long moment() {
    return moment;
  }

  public Instant start() {
    return start.truncatedTo(ChronoUnit.MICROS);
  }

  /** Fails if the transaction has failed, unless the statement is one that gets out of that. */
  public void checkAdmits(Statement statement) {
    if (transaction != null) {
      clocks.busy();
    }
    if (!(statement instanceof Statement.End || statement instanceof Statement.RollbackTo)) {
      checkNotFailed();
    }
  }

  public void checkNotFailed() {
    if (failed) {
      throw SqlError.FAILED_TRANSACTION.because(
          "the transaction has failed, and takes nothing but ROLLBACK");
    }
  }

  public void checkWritable() {
    session.checkNotOnFollower();
    if (readOnly) {
      throw SqlError.READ_ONLY.because("the transaction is read only");
    }
  }

  /** A setting, including those of the transaction. */
  public String setting(String name) {
    return switch (name) {
      case "transaction_isolation" -> Ascii.toLowerCase(isolation.name()).replace('_', ' ');
      case "transaction_read_only" -> readOnly || session.isOnFollower() ? "on" : "off";
      default -> settings.get(name);
    };
  }

  /** Changes a setting, including those of the transaction. A null value is the default. */
  public void set(String name, @Nullable String value, boolean local) {
    if (value == null && name.matches("transaction_(isolation|read_only)")) {
      throw SqlError.NOT_SUPPORTED.because(name + " cannot be reset");
    } else if (value != null && name.equals("transaction_isolation")) {
      setModes(new Modes(isolationNamed(SessionSetting.isolation(name, value)), null));
    } else if (value != null && name.equals("transaction_read_only")) {
      setModes(new Modes(null, SessionSetting.flag(name, value).equals("on")));
    } else {
      settings.set(name, value, local);
    }
  }

  /** With {@code waits}, a commit has ended when this returns. */
  public Step control(Statement.Control statement, boolean waits) {
    if (statement instanceof Statement.End end) {
      return end.chain() ? chain(end.commit()) : end(end.commit(), waits);
    }
    String tag = "SET";
    if (statement instanceof Statement.Begin begin) {
      warnIf(explicit, "a transaction is already in progress");
      explicit = true;
      setModes(begin.modes());
      tag = begin.tag();
    } else if (statement instanceof Statement.SetModes set && set.forSession()) {
      setDefaultModes(set.modes());
    } else if (statement instanceof Statement.SetModes set) {
      setModes(set.modes());
    } else if (statement instanceof Statement.SetSavepoint set) {
      setSavepoint(set.name());
      tag = "SAVEPOINT";
    } else if (statement instanceof Statement.ReleaseSavepoint release) {
      int found = find(release.name());
      savepoints.get(found).point().release();
      readOnly = savepoints.get(found).readOnly();
      keepSavepoints(found);
      tag = "RELEASE";
    } else if (statement instanceof Statement.RollbackTo rollback) {
      rollbackTo(find(rollback.name()));
      failed = false;
      tag = "ROLLBACK";
    }
    return new Step(tag, DONE);
  }

  /** Ends the transaction and begins the next, with {@code chain} in the same modes. */
  public void restart(boolean commit, boolean chain) {
    Modes modes = new Modes(isolation, readOnly);
    if (commit) {
      commit(true).join();
    } else {
      rollback();
    }
    setModes(chain ? modes : new Modes(null, null));
  }

  /** A savepoint that SQL cannot name. */
  public NestedSql.Subtransaction beginSubtransaction() {
    Named start = new Named("", transaction().savepoint(), ++moment, settings.state(), readOnly, 0);
    return new NestedSql.Subtransaction() {
      @Override
      public void release() {
        start.point().release();
      }

      @Override
      public void rollback() {
        undoSince(start);
        release();
      }
    };
  }

  /** Commits an implicit transaction, if there is one. */
  public CompletableFuture<Void> sync(boolean waits) {
    if (explicit) {
      clocks.waiting();
      return DONE;
    }
    return commit(waits);
  }

  /** What any error does. */
  public void fail() {
    if (!explicit) {
      rollback();
    } else if (!failed && savepoints.isEmpty()) {
      Modes modes = new Modes(isolation, readOnly);
      rollback();
      explicit = true;
      failed = true;
      setModes(modes); // an empty one, which holds notifications back
    } else if (!failed) {
      failed = true;
      rollbackTo(savepoints.size() - 1);
    }
  }

  public void rollback() {
    observers.forEach(observer -> observer.undone(0));
    WriteTransaction ended = detach();
    if (ended != null) {
      ended.close();
      settings.restore(settingsAtStart);
    }
  }

  public List<Notice> takeNotices() {
    session.takeWarnings().forEach(notices::warnOnce);
    return notices.take();
  }

  private Step chain(boolean commit) {
    if (!explicit) {
      throw SqlError.NO_TRANSACTION.because("AND CHAIN can be used only after BEGIN");
    }
    boolean commits = commit && !failed;
    restart(commits, true);
    explicit = true;
    return new Step(commits ? "COMMIT" : "ROLLBACK", DONE);
  }

  private Step end(boolean commit, boolean waits) {
    warnIf(!explicit, "no transaction is in progress");
    if (commit && !failed) {
      return new Step("COMMIT", commit(waits));
    }
    rollback();
    return new Step("ROLLBACK", DONE);
  }

  private CompletableFuture<Void> commit(boolean waits) {
    try {
      if (hasDeferredWork()) {
        asStatement.accept(() -> {
          transaction().unchecked().deferred().orElseThrow().run();
          return this;
        });
      }
      observers.forEach(Observer::committing);
      CompletableFuture<Void> outcome = commitInEngine(waits);
      observers.forEach(Observer::committed);
      for (Observer observer : observers) {
        outcome = observer.following(outcome);
      }
      return outcome;
    } catch (RuntimeException e) {
      rollback();
      throw e;
    }
  }

  private CompletableFuture<Void> commitInEngine(boolean waits) {
    WriteTransaction ended = detach();
    if (ended == null) {
      return DONE;
    }
    try (ended) {
      if (!waits) {
        return ended.commitAsync();
      }
      ended.commit();
      return DONE;
    } finally {
      settings.dropLocal();
    }
  }

  private @Nullable WriteTransaction detach() {
    WriteTransaction ended = transaction;
    clocks.ended();
    transaction = null;
    explicit = false;
    failed = false;
    if (savepointMemory.bytes() > 0) {
      keepSavepoints(0);
    }
    return ended;
  }

  private void setModes(Modes modes) {
    WriteTransaction open = transaction();
    Isolation wanted = modes.isolation();
    if (wanted != null) {
      open.setIsolation(wanted);
      isolation = wanted;
    }
    if (readOnly
        && Boolean.FALSE.equals(modes.readOnly())
        && (hasQueried || !savepoints.isEmpty())) {
      throw SqlError.ACTIVE_TRANSACTION.because(
          "a transaction that is read only can be made to write only at its start");
    }
    readOnly = modes.readOnly() == null ? readOnly : modes.readOnly();
  }

  private void setDefaultModes(Modes modes) {
    if (modes.isolation() != null) {
      String level = modes.isolation().name().replace('_', ' ');
      settings.set(SessionSetting.DEFAULT_ISOLATION.spelling, level, false);
    }
    if (modes.readOnly() != null) {
      settings.set(SessionSetting.DEFAULT_READ_ONLY.spelling, modes.readOnly().toString(), false);
    }
  }

  private void setSavepoint(String name) {
    checkExplicit();
    if (savepoints.size() == MAX_SAVEPOINTS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a transaction has at most " + MAX_SAVEPOINTS + " savepoints that are not released");
    }
    Named last = savepoints.isEmpty() ? null : savepoints.get(savepoints.size() - 1);
    SessionSettings.State state = settings.state();
    @SuppressWarnings("ReferenceEquality") // only the very same state takes no more heap
    boolean sharesState = last != null && last.settings() == state;
    long heapBytes = (last == null ? 0 : last.heapBytes())
        + SAVEPOINT_BYTES
        + (sharesState ? 0 : state.heapBytes());
    savepointMemory.resize(heapBytes);
    savepoints.add(
        new Named(name, transaction().savepoint(), ++moment, state, readOnly, heapBytes));
  }

  private void keepSavepoints(int count) {
    if (count == 0) {
      savepoints = new ArrayList<>(0);
    } else {
      savepoints.subList(count, savepoints.size()).clear();
    }
    savepointMemory.resize(count == 0 ? 0 : savepoints.get(count - 1).heapBytes());
  }

  private void rollbackTo(int index) {
    keepSavepoints(index + 1);
    undoSince(savepoints.get(index));
  }

  private void undoSince(Named target) {
    observers.forEach(observer -> observer.undone(target.moment()));
    target.point().rollback();
    settings.restore(target.settings());
    readOnly = target.readOnly();
  }

  private int find(String name) {
    checkExplicit();
    for (int i = savepoints.size() - 1; i >= 0; i--) {
      if (savepoints.get(i).name().equals(name)) {
        return i;
      }
    }
    throw SqlError.UNKNOWN_SAVEPOINT.because("there is no savepoint " + quote(name));
  }

  private void checkExplicit() {
    if (!explicit) {
      throw SqlError.NO_TRANSACTION.because("savepoints can be used only after BEGIN");
    }
  }

  public void warn(String warning) {
    warnIf(true, warning);
  }

  private void warnIf(boolean condition, String warning) {
    if (condition) {
      notices.warnOnce(warning);
    }
  }

  private static Isolation isolationNamed(String name) {
    return switch (name) {
      case "serializable" -> Isolation.SERIALIZABLE;
      case "repeatable read" -> Isolation.REPEATABLE_READ;
      default -> Isolation.READ_COMMITTED;
    };
  }
}
