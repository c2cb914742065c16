package dev.belfry.sql.session;

import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import dev.belfry.api.Belfry;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Management;
import dev.belfry.api.ReadView;
import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.Session;
import dev.belfry.api.StatementScope;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.rules.CallWrites;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextStyle;
import dev.belfry.sql.state.SessionSettings;
import dev.belfry.sql.state.TransactionBlock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of one {@link SqlSession}, as its statements see it. */
final class SessionContext implements SessionEnvironment {
  /** PostgreSQL's limit, which its clients expect. The Java API takes more. */
  private static final int MAX_PAYLOAD_BYTES = 7999;

  final Belfry belfry;
  final SessionSettings settings;
  final TransactionBlock block;
  final PreparedStatements prepared;
  final Cursors cursors;
  final SessionRoles roles;
  final SessionSchemas schemas = new SessionSchemas(this);
  final TransactionFacts facts = new TransactionFacts();
  final FeedRights feeds = new FeedRights(this);

  /** Whether the statement that is running came in one text with others. */
  boolean isInScript;

  /** What the next query to start reads through, if not through a view of its own. */
  @Nullable
  ReadView lentView;

  NamedStatements named = new NamedStatements() {};

  final LiveStatements live = new LiveStatements(this);

  /**
   * Whether it works in transactions that the Java API ends, of which its observers hear nothing.
   */
  final boolean isGuest;

  /** Set while it works on a live query, whose result must depend on commits alone. */
  boolean refusesClock;

  /** Is shown what each plan rests on before that runs. */
  @Nullable
  Consumer<Dependencies> planObserver;

  private final Session session;
  private final Reservation syntaxMemory;
  private final Reservation planMemory;
  private List<Long> schemaOids = List.of();
  private java.lang.ref.WeakReference<Object> schemaOidsVersion =
      new java.lang.ref.WeakReference<>(null);
  private @Nullable StatementScope statement;
  private @Nullable RoutineCalls routines;
  private @Nullable Derivations derivations;
  private @Nullable Subscriptions subscriptions;
  private Instant statementStart = Instant.EPOCH;

  SessionContext(Belfry belfry, Session session, String user, boolean trusted) {
    this(belfry, session, user, trusted, false);
    // The shell also begins transactions of its own on the session, of which the block knows
    // nothing.
    Supplier<RuleEnforcer> guest =
        Suppliers.memoize(() -> new GuestRules().open(belfry, session, user));
    session.setRuleEnforcer(transaction -> block.isOpen()
        ? new CallWrites(() -> new Frame(this, Frame.NO_ROW))
        : guest.get().writesOf(transaction));
  }

  private SessionContext(
      Belfry belfry, Session session, String user, boolean trusted, boolean isGuest) {
    this.isGuest = isGuest;
    this.belfry = belfry;
    this.session = session;
    session.setUser(user);
    this.syntaxMemory = session.reserve("parsing the text");
    this.planMemory = session.reserve("planning the statement");
    this.roles = new SessionRoles(this, user, trusted);
    this.settings = new SessionSettings(belfry, session, user, roles, !isGuest);
    this.prepared = new PreparedStatements(this, session);
    this.cursors = new Cursors(this);
    this.block = new TransactionBlock(
        session, settings, List.of(cursors, schemas, roles, live), this::withinStatement);
  }

  /** One for a session that speaks no SQL, whose options it leaves alone. */
  static SessionContext asGuest(Belfry belfry, Session session, String user) {
    return new SessionContext(belfry, session, user, true, true);
  }

  /** Has a guest work in its host's transaction, and as part of the call that is running. */
  void visit(WriteTransaction transaction) {
    block.adopt(transaction);
    statementStart = Instant.now().truncatedTo(ChronoUnit.MICROS);
    statement = new StatementScope() {
      @Override
      public void check() {
        transaction.unchecked().checkStatement();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public <T> T derived(Object key, Function<StatementCatalog, T> making, Frame holder) {
    derivations = derivations == null ? new Derivations(this) : derivations;
    return derivations.lease(key, making, holder);
  }

  Subscriptions subscriptions() {
    if (subscriptions == null) {
      subscriptions = new Subscriptions(this);
      session.attach(subscriptions.channels);
    }
    return subscriptions;
  }

  boolean hasSubscriptions() {
    return subscriptions != null;
  }

  /** Forgets the last text's trees, and returns the reservation for those of the next. */
  Reservation beginText() {
    endText();
    return syntaxMemory;
  }

  /** The reservation for a plan, which takes the place of the one before it. */
  Reservation beginPlan() {
    planMemory.close();
    return planMemory;
  }

  /** From here on, whoever keeps a statement accounts for it. */
  void endText() {
    syntaxMemory.close();
    planMemory.close();
  }

  void beginStatement() {
    statementStart = Instant.now().truncatedTo(ChronoUnit.MICROS);
    statement = session.beginStatement();
  }

  /**
   * Does work that a cancel and the time-out can stop, though its statement may not have started.
   */
  <T> T withinStatement(Supplier<T> work) {
    if (statement != null) {
      return work.get();
    }
    beginStatement();
    try {
      return work.get();
    } finally {
      endStatement();
    }
  }

  void endStatement() {
    if (statement != null) {
      statement.close();
      statement = null;
    }
  }

  @Nullable
  ReadView takeLentView() {
    ReadView view = lentView;
    lentView = null;
    return view;
  }

  /** Those of all the database's schemas. */
  List<Long> schemaOids() {
    Object version = transaction().definitionsVersion();
    if (schemaOidsVersion.get() != version) {
      schemaOids = transaction().objectsOfKind(CatalogObject.SCHEMA).stream()
          .map(CatalogObject::oid)
          .toList();
      schemaOidsVersion = new java.lang.ref.WeakReference<>(version);
    }
    return schemaOids;
  }

  boolean isRunning() {
    return statement != null;
  }

  /** Whether the statement has its transaction to itself. */
  boolean isOwnTransaction() {
    return !block.isExplicit() && !isInScript;
  }

  @Override
  public <T> T as(String role, Supplier<T> work) {
    return roles.as(role, work);
  }

  @Override
  public Actor actor() {
    return roles.actor();
  }

  @Override
  public RoutineCalls routines() {
    routines = routines == null ? new RoutineCalls(this) : routines;
    return routines;
  }

  @Override
  public void checkStatement() {
    if (statement != null) {
      statement.check();
    }
  }

  @Override
  public String useTemporarySchema() {
    return schemas.useTemporary();
  }

  @Override
  public ObjectNames names() {
    return new SessionNames(this);
  }

  @Override
  public Introspection introspection() {
    return new SessionIntrospection(this);
  }

  @Override
  public void notice(Notice notice) {
    block.notices.add(notice);
  }

  @Override
  public Row currentRow(String cursor, Table table) {
    return cursors.currentRow(cursor, table);
  }

  @Override
  public void checkWritable() {
    block.checkWritable();
  }

  @Override
  public WriteTransaction transaction() {
    return block.transaction();
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Management management() {
    return belfry.management();
  }

  @Override
  public String user() {
    return actor().name();
  }

  @Override
  public ZoneId zone() {
    return settings.zone();
  }

  @Override
  public TextStyle style() {
    return settings.style();
  }

  @Override
  public long transactionId() {
    return facts.idOf(transaction());
  }

  @Override
  public void withholdLabel(long enumOid, EnumLabel label) {
    facts.withhold(transaction(), enumOid, label);
  }

  @Override
  public Instant statementStart() {
    checkClock();
    return statementStart;
  }

  @Override
  public @Nullable Object call(
      String function, List<SqlType> types, List<Object> arguments, CallContext caller) {
    return InstalledExtensions.call(function, types, arguments, caller);
  }

  @Override
  public Instant now() {
    checkClock();
    return block.isOpen() ? block.start() : Instant.now();
  }

  @Override
  public String setting(String name) {
    return block.setting(name);
  }

  @Override
  public void set(String name, @Nullable String value, boolean local) {
    block.set(name, value, local);
  }

  @Override
  public long workMemory() {
    return settings.workMemory();
  }

  @Override
  public void publish(String channel, String payload) {
    if (payload.length() > MAX_PAYLOAD_BYTES / 3
        && Utf8.encodedLength(payload) > MAX_PAYLOAD_BYTES) {
      throw SqlError.BAD_PARAMETER.because("a payload of %d bytes is too long; the limit is %d"
          .formatted(Utf8.encodedLength(payload), MAX_PAYLOAD_BYTES));
    }
    transaction().publish(channel, payload);
  }

  private void checkClock() {
    if (refusesClock) {
      throw SqlError.NOT_SUPPORTED.because(
          "a live query cannot use the clock, as now() and the literals 'now' and 'today' do");
    }
  }
}
