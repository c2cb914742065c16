package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.live.LiveSession;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.state.SessionSettings;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The second session of a client that has live queries, which is opened when they need it. */
final class LiveHost implements LiveSession {

  /** Roles are compared by identity, which is what plans do. */
  @SuppressWarnings("UnusedVariable") // They are compared.
  private record Epoch(Roles roles, long extensions) {}

  private final SessionContext client;

  /** Set by the thread that works in it. Any may close its session. */
  private volatile @Nullable SessionContext context;

  private volatile boolean closed;
  private SessionSettings.@Nullable Copy adopted;

  LiveHost(SessionContext client) {
    this.client = client;
  }

  @Override
  public Belfry belfry() {
    return client.belfry;
  }

  @Override
  public Database database() {
    return client.session().database();
  }

  @Override
  public Object epoch() {
    return new Epoch(
        client.roles.store.current(), InstalledExtensions.POINT.current().number());
  }

  @Override
  public Reservation reserve(String purpose) {
    return client.session().reserve(purpose);
  }

  @Override
  public void begin(DatabaseSnapshot snapshot) {
    SessionContext earlier = context;
    if (earlier == null || earlier.session().isClosed()) { // as by an operator
      context = null;
      open();
    }
    context().block.beginAt(snapshot);
  }

  @Override
  public void end() {
    SessionContext open = context;
    if (open != null) {
      open.block.endSnapshot();
      open.endText();
      var unused = open.block.takeNotices(); // A function's have nobody to go to.
    }
  }

  @Override
  public void rest() {
    SessionContext open = context;
    context = null;
    if (open != null) {
      open.session().close();
    }
  }

  @Override
  public void cancel() {
    SessionContext open = context;
    if (open != null) {
      open.session().cancel();
    }
  }

  /** Ends whatever is running, and opens no session again. Any thread may call this. */
  void close() {
    closed = true;
    SessionContext open = context;
    if (open != null) {
      open.session().close();
    }
  }

  SessionContext context() {
    return requireNonNull(context);
  }

  void run(
      SessionSettings.Copy settings,
      @Nullable String temporarySchema,
      BiConsumer<Dependencies, ReadTransaction> nestedPlans,
      Consumer<SessionEnvironment> work) {
    SessionContext open = context();
    if (!settings.equals(adopted)) {
      adopted = settings;
      open.settings.become(settings);
      open.session().setLabel("live queries of session " + client.session().id());
    }
    open.schemas.borrowTemporary(temporarySchema);
    open.planObserver = plan -> nestedPlans.accept(plan, open.transaction());
    open.beginStatement();
    try {
      work.accept(open);
    } finally {
      open.endStatement();
      open.planObserver = null;
    }
  }

  private void open() {
    Session session = database().openSession();
    try {
      SessionContext opened = new SessionContext(
          client.belfry, session, client.roles.login(), client.roles.isTrusted());
      opened.refusesClock = true;
      adopted = null;
      context = opened;
    } finally {
      if (context == null || closed) { // either this sees the close, or the close sees the session
        session.close();
      }
    }
  }
}
