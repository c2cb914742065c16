package dev.belfry.sql.executor.expression;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Index;
import dev.belfry.api.Management;
import dev.belfry.api.ReadView;
import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.executor.definition.Subscriptions;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.TriggerEvent;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextStyle;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's place in a run of a statement: the row at hand, the values of outer queries, and all
 * that must be given back. A subquery, a round of a recursion and a worker each have an inner
 * frame.
 */
public final class Frame
    implements CallContext, StoredRoutine.Runner, Introspection.Provider, AutoCloseable {
  /** Work that holds less needs no reservation, so a short statement makes none. */
  public static final int UNRESERVED_BYTES = 4 << 10;

  public static final @Nullable Object[] NO_ROW = {};

  private final Run run;
  private final SessionEnvironment environment;
  private final @Nullable Frame outer;
  private final Frame root;
  private final boolean isInWorker;

  /** The frame that it ends with at the latest. */
  private final @Nullable Frame owner;

  private @Nullable Resources resources;

  private @Nullable Object[] values = NO_ROW;
  private int offset;

  /** By slot. It is the outer frame's array until a value is set. */
  private @Nullable Object[] outerValues;

  /** What the BETWEEN or CASE that is being evaluated compares. */
  @Nullable
  Object subject;

  private long computedBytes;
  private @Nullable Reservation computed;
  private @Nullable Reservation kept;
  private @Nullable Map<Object, Object> remembered;
  private @Nullable Map<Integer, Object> held;

  public Frame(SessionEnvironment environment, @Nullable Object[] parameters) {
    this.run = new Run(environment, parameters);
    this.environment = environment;
    this.outer = null;
    this.root = this;
    this.owner = null;
    this.isInWorker = false;
    this.outerValues = NO_ROW;
  }

  private Frame(Frame outer, Frame owner, boolean isInWorker) {
    this.run = outer.run;
    this.environment = outer.environment;
    this.outer = outer;
    this.root = outer.root;
    this.owner = owner;
    this.isInWorker = isInWorker;
    this.outerValues = outer.outerValues;
  }

  /** One that ends with this at the latest. */
  public Frame inner() {
    return new Frame(this, this, isInWorker);
  }

  /** The same for a scan's worker. Until that has ended, this frame must stay as it is. */
  public Frame forWorker() {
    return new Frame(this, this, true);
  }

  public SessionEnvironment environment() {
    return run.environment;
  }

  public boolean isInWorker() {
    return isInWorker;
  }

  // The row at hand

  /** Makes the values from an offset the row at hand. What was computed for the last is let go. */
  public Frame at(@Nullable Object[] rows, int rowOffset) {
    values = rows;
    offset = rowOffset;
    releaseComputed();
    return this;
  }

  /** Lets go of the row at hand. */
  public void leaveRow() {
    subject = null;
    at(NO_ROW, 0);
  }

  public @Nullable Object value(int position) {
    return values[offset + position];
  }

  /** A copy of the row at hand. */
  public @Nullable Object[] copyRow(int width) {
    return Arrays.copyOfRange(values, offset, offset + width);
  }

  // What comes from outside

  @Nullable
  Object parameter(int index) {
    return run.parameters[index];
  }

  public @Nullable Object outerValue(int slot) {
    return outerValues[slot];
  }

  public void setOuterValue(int slot, @Nullable Object value) {
    if (slot >= outerValues.length || (outer != null && outerValues == outer.outerValues)) {
      outerValues = Arrays.copyOf(outerValues, Math.max(outerValues.length, slot + 4));
    }
    outerValues[slot] = value;
  }

  /** Keeps the rows of a name of WITH, for this frame and those inside it. */
  public void hold(int id, Object rows) {
    held = held == null ? new HashMap<>() : held;
    held.put(id, rows);
  }

  public Object held(int id) {
    Object own = held == null ? null : held.get(id);
    return own == null ? requireNonNull(outer).held(id) : own;
  }

  /**
   * Something that all the frames of the run share. The first to ask computes it, in a frame that
   * lasts as long as the run.
   */
  @SuppressWarnings("unchecked") // each key is asked for with one function
  public <T> T once(Object key, Function<Frame, T> computation) {
    Run.Once once = run.once(key);
    if (once.value == null) {
      synchronized (once) {
        if (once.value == null) {
          once.value = computation.apply(new Frame(this, root, isInWorker));
        }
      }
    }
    return (T) requireNonNull(once.value);
  }

  /** What {@link #once} has given for a key; null if nobody has asked. */
  public @Nullable Object computedOnce(Object key) {
    return run.computed(key);
  }

  /**
   * Something that the session makes of the catalog and keeps while that holds. It lasts as long as
   * this frame.
   */
  public <T> T derived(Object key, Function<StatementCatalog, T> making) {
    return environment.derived(key, making, this);
  }

  /** Makes the frames of later statements of the session, and keeps nothing of this one. */
  public Supplier<Frame> laterStatements() {
    SessionEnvironment session = environment;
    return () -> new Frame(session, NO_ROW);
  }

  /** Fixes the moment whose rows the statement reads. */
  public void openView(List<Index> indexes) {
    if (run.view == null) {
      ReadView view = transaction().view(indexes);
      onClose(view::close);
      run.view = view;
      if (!run.planHolds.getAsBoolean()) {
        throw outdated();
      }
    }
  }

  /**
   * A reader holds no lock, so a definition may change between the check of its plan and the moment
   * that it reads. The plan is therefore checked again once that moment is fixed.
   */
  public void recheckWith(BooleanSupplier planHolds) {
    run.planHolds = planHolds;
  }

  /** Whether the run has failed that check, and so may be tried with a new plan. */
  public boolean isOutdated() {
    return run.isOutdated;
  }

  private BelfryException outdated() {
    run.isOutdated = true;
    return new BelfryException(
        SqlState.SERIALIZATION_FAILURE,
        "a table was redefined as the statement began to read it. Retry.");
  }

  /** Has it read another statement's moment, if that is given. */
  public void readThrough(@Nullable ReadView lent) {
    run.view = lent;
  }

  public @Nullable ReadView viewIfOpen() {
    return run.view;
  }

  public ReadView view() {
    return requireNonNull(run.view);
  }

  /** The row with a primary key, which a statement may read without a view if it reads no other. */
  public Optional<Row> get(Table table, Object[] key) {
    if (run.view != null) {
      return run.view.get(table, key);
    }
    Optional<Row> found = transaction().get(table, key);
    if (found.isPresent() && !found.get().table().equals(table)) {
      throw outdated();
    }
    return found;
  }

  public Row currentRow(String cursor, Table table) {
    return environment.currentRow(cursor, table);
  }

  /** Whether the statement itself has written a row. */
  public boolean hasChanged(Row newest) {
    return run.view != null && run.view.isChangedSince(newest);
  }

  public @Nullable Object remembered(Object key) {
    return remembered == null ? null : remembered.get(key);
  }

  public void remember(Object key, Object value) {
    remembered = remembered == null ? new IdentityHashMap<>() : remembered;
    remembered.put(key, value);
  }

  // Memory

  @Override
  public void reserve(long bytes) {
    if (computedBytes + bytes > UNRESERVED_BYTES) {
      computed = computed == null ? newReservation("the values of one row") : computed;
      computed.resize(computedBytes + bytes);
    }
    computedBytes += bytes;
  }

  /** What has been reserved for the row at hand. */
  public long computedBytes() {
    return computedBytes;
  }

  /** Holds what was reserved for this row until the run ends. */
  public void keepComputed() {
    long bytes = computedBytes;
    releaseComputed();
    if (bytes > UNRESERVED_BYTES) {
      kept = kept == null ? newReservation("the values of a statement") : kept;
      kept.grow(bytes);
    }
  }

  public void releaseComputed() {
    if (computedBytes > UNRESERVED_BYTES && computed != null) {
      computed.close();
    }
    computedBytes = 0;
  }

  /** A reservation that ends with the run at the latest. */
  public Reservation newReservation(String purpose) {
    Reservation reservation = session().reserve(purpose);
    onClose(reservation::close);
    return reservation;
  }

  public long workMemory() {
    return environment.workMemory();
  }

  /** A worker may call it too, for what the worker leaves to this frame. */
  public void onClose(Runnable cleanUp) {
    resources().add(cleanUp, false);
  }

  /** The same for a clean-up that calls an extension. */
  public void onCloseOfRoutine(Runnable cleanUp) {
    resources().add(cleanUp, true);
  }

  /**
   * Closes what routines have opened, and returns a frame that has nothing but the other clean-ups.
   * Any thread may call it while the run stands still.
   */
  public Frame abandon() {
    Frame rest = new Frame(environment, NO_ROW);
    resources().moveTo(rest.resources());
    try {
      close();
    } catch (RuntimeException | LinkageError ofADepartedExtension) {
      // The run fails anyway, and for the better reason.
    }
    return rest;
  }

  /** Gives back all that it and the frames inside it hold. May be called again. */
  @Override
  public void close() {
    if (resources != null) {
      resources.close();
    }
  }

  private synchronized Resources resources() {
    if (resources == null) {
      resources = new Resources(owner == null ? null : owner.resources());
    }
    return resources;
  }

  // The session

  public Actor actor() {
    return environment.actor();
  }

  @Override
  public void checkPrivilege(long oid, String... any) {
    if (!actor().isSuperuser()) {
      Privilege[] privileges = Arrays.stream(any)
          .map(name -> Privilege.named(name).orElseThrow())
          .toArray(Privilege[]::new);
      transaction()
          .findObject(oid)
          .ifPresent(object -> actor().check(object, transaction(), privileges));
    }
  }

  @Override
  public void claim(Bookmark subscription) {
    checkWritable();
    new Subscriptions(transaction(), actor()).claim(subscription);
  }

  @Override
  public Introspection introspection() {
    return environment.introspection();
  }

  public Routines routines() {
    return environment.routines();
  }

  @Override
  public @Nullable Object run(StoredRoutine routine, List<@Nullable Object> arguments) {
    return routines().call(routine, arguments, this, null);
  }

  @Override
  public NestedSql sql() {
    return routines().sql();
  }

  @Override
  public Optional<TriggerEvent> trigger() {
    return routines().trigger();
  }

  @Override
  public int triggerDepth() {
    return routines().triggerDepth();
  }

  @Override
  public ZoneId zone() {
    return environment.zone();
  }

  @Override
  public TextStyle style() {
    return environment.style();
  }

  @Override
  public long transactionId() {
    return environment.transactionId();
  }

  /** Keeps the transaction from using a label that it has added to an enum that others know. */
  public void withholdLabel(long enumOid, EnumLabel label) {
    environment.withholdLabel(enumOid, label);
  }

  @Override
  public Instant statementStart() {
    return environment.statementStart();
  }

  @Override
  public @Nullable Object call(String function, List<SqlType> types, List<Object> arguments) {
    return environment.call(function, types, arguments, this);
  }

  @Override
  public Instant now() {
    return environment.now();
  }

  @Override
  public WriteTransaction transaction() {
    return environment.transaction();
  }

  @Override
  public Session session() {
    return environment.session();
  }

  @Override
  public Management management() {
    return environment.management();
  }

  @Override
  public String user() {
    return environment.user();
  }

  @Override
  public String setting(String name) {
    return environment.setting(name);
  }

  @Override
  public void set(String name, @Nullable String value, boolean local) {
    environment.set(name, value, local);
  }

  @Override
  public void publish(String channel, String payload) {
    environment.publish(channel, payload);
  }

  @Override
  public void checkStatement() {
    environment.checkStatement();
  }

  @Override
  public ObjectNames names() {
    return environment.names();
  }

  @Override
  public void notice(Notice notice) {
    environment.notice(notice);
  }

  @Override
  public void checkWritable() {
    environment.checkWritable();
  }
}
