package dev.belfry.protocol;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.protocol.Turn.Runner;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.protocol.message.Replies;
import dev.belfry.protocol.message.Request;
import dev.belfry.sql.session.SqlSession;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers one client's requests in order, and passes on its notifications between transactions. */
public final class Conversation {
  /** Parsing a longer request would hold up an event loop's other connections. */
  private static final int LONG_REQUEST_BYTES = 32 << 10;

  private final Turn turn;
  private final SqlSession sql;
  private final Replies out;
  private final NotificationSender notifications;
  private final Statements statements;
  private final Task sync = this::sync;
  private @Nullable Task task;

  /** Whether the request under way ends with ReadyForQuery, even if it fails. */
  private boolean endsReady;

  /** After an error in an extended query, everything up to Sync is ignored. */
  private boolean skipping;

  /** Whether ReadyForQuery has said that no transaction is open, and no request has come since. */
  private boolean idle = true;

  /** {@code send} sends what {@code out} holds, on the thread that is running the conversation. */
  public Conversation(SqlSession sql, Inbox inbox, Replies out, Runnable send) {
    this.turn = new Turn(sql, inbox, out, send);
    this.sql = sql;
    this.out = out;
    this.notifications = new NotificationSender(sql, out);
    this.statements = new Statements(turn);
  }

  /** Ends the startup. From now on any thread may call {@code wake}, to ask for another run. */
  public void greet(int cancelSecret, Runnable wake) {
    sql.setNamedStatements(statements);
    sql.session().declareCallbacksNonBlocking();
    notifications.start(wake);
    sql.takeChangedSettings().forEach(out::parameterStatus);
    out.backendKey(sql.session().id(), cancelSecret);
    out.readyForQuery(turn.status());
  }

  /** Goes on until its next step may block. A failure that it throws must end the connection. */
  public Pause runOnLoop() {
    return proceed(Runner.LOOP);
  }

  /** The same on a thread that others want back soon, until a step is known to block. */
  public Pause runOnLoan() {
    return proceed(Runner.LOAN);
  }

  /** The same on a thread that may block. */
  public Pause runOnWorker() {
    return proceed(Runner.WORKER);
  }

  /** The same on a thread that serves nobody else, which also does the work of its commits. */
  public Pause runOnClient() {
    return proceed(Runner.CLIENT);
  }

  /** Whether it is in the middle of no request. */
  public boolean awaitsRequest() {
    return task == null;
  }

  private Pause proceed(Runner runner) {
    turn.begin(runner);
    Pause pause = null;
    while (pause == null) {
      boolean wasBusy = task != null;
      try {
        pause = task == null ? nextRequest() : task.advance();
        if (wasBusy && pause == null) {
          task = null;
        }
      } catch (RuntimeException e) {
        fail(Refusal.of(e));
      }
      if (pause == null && task == null && endsReady) {
        ready();
      }
    }
    if (!idle) {
      turn.endWithinTransaction();
    }
    // An idle conversation learns of its end from the listener.
    if (pause == Pause.INPUT && !idle) {
      checkOpen();
    }
    if (pause == Pause.INPUT && task == null) {
      turn.endRequest();
    }
    return pause == Pause.INPUT && idle && !push() ? Pause.YIELD : pause;
  }

  /** Fails if the session has been closed, as by an operator. That must end the connection. */
  public void checkOpen() {
    if (sql.session().isClosed()) {
      throw disconnected(sessionClosed());
    }
  }

  /** What a pause for {@link Pause#COMMIT} awaits. */
  public CompletableFuture<Void> awaited() {
    return turn.awaited();
  }

  /** Whether it is between transactions and between requests. */
  public boolean isIdle() {
    return idle;
  }

  /** Rolls back, and closes the session. */
  public void close() {
    try (sql) {
      statements.abandonRunning();
      statements.closeAllPortals();
    }
  }

  private @Nullable Pause nextRequest() {
    Frame frame = turn.inbox.peek();
    if (frame == null) {
      return Pause.INPUT;
    }
    char type = frame.type();
    if (type == Frame.TERMINATE) {
      return Pause.END;
    }
    if (sql.session().isClosed()) {
      throw sessionClosed();
    }
    if (turn.isSpent()) {
      return Pause.YIELD;
    }
    // COPY's messages go on arriving after it has failed.
    boolean ignored = (skipping && type != Frame.SYNC)
        || type == Frame.COPY_DATA
        || type == Frame.COPY_DONE
        || type == Frame.COPY_FAIL;
    if (!ignored && frame.length() > LONG_REQUEST_BYTES && !turn.mayWait()) {
      return Pause.WAIT;
    }
    turn.inbox.removeFirst();
    if (type == Frame.FLUSH) {
      out.markUrgent();
    } else if (!ignored) {
      idle &= type == Frame.CLOSE; // Every other request may begin a transaction.
      endsReady = type == Frame.QUERY || type == Frame.SYNC || type == Frame.FUNCTION_CALL;
      begin(frame);
    }
    return null;
  }

  private void begin(Frame frame) {
    turn.beginRequest();
    if (frame.refusal() != null) {
      statements.dropUnnamed(); // A later Bind or Execute must not find what this was to replace.
    }
    switch (frame.type()) {
      case Frame.PARSE -> task = statements.parse(Request.Parse.decode(frame));
      case Frame.BIND -> task = statements.bind(new Request.Bind(frame));
      case Frame.DESCRIBE -> statements.describe(Request.Target.decode(frame));
      case Frame.CLOSE -> statements.close(Request.Target.decode(frame));
      case Frame.EXECUTE -> task = statements.execute(Request.Execute.decode(frame));
      case Frame.SYNC -> task = sync;
      case Frame.QUERY -> {
        statements.dropUnnamed();
        task = new Script(turn, statements, Request.text(frame));
      }
      default -> throw Refusal.NOT_SUPPORTED.because("fast-path function calls are not supported");
    }
  }

  private @Nullable Pause sync() {
    skipping = false;
    if (!turn.isInBlock()) {
      statements.closeAllPortals();
    }
    return turn.sync();
  }

  private void fail(BelfryException failure) {
    if (failure.code().equals(SqlState.CLOSED)) {
      throw disconnected(failure);
    }
    // A request that fails still ends as any other does, unless the ending is what failed.
    task = endsReady && task != sync ? sync : null;
    turn.endRequest();
    statements.abandonRunning();
    if (!turn.isInBlock()) {
      statements.closeAllPortals();
    }
    sql.fail();
    sql.takeNotices().forEach(out::notice);
    out.error(failure);
    skipping = !endsReady;
  }

  private void ready() {
    endsReady = false;
    turn.endRequest();
    idle = !turn.isInBlock();
    sql.takeNotices().forEach(out::notice);
    if (idle) {
      turn.transactionEnded();
      push();
    }
    sql.takeChangedSettings().forEach(out::parameterStatus);
    out.readyForQuery(turn.status());
  }

  /** Writes the notifications that are ready; false if some had to stay behind. */
  private boolean push() {
    try {
      return notifications.send();
    } catch (BelfryException e) {
      throw e.code().equals(SqlState.CLOSED) ? disconnected(e) : e;
    }
  }

  private BelfryException sessionClosed() {
    return new BelfryException(
        SqlState.CLOSED, "session " + sql.session().id() + " has been closed");
  }

  private BelfryException disconnected(BelfryException closed) {
    return sql.expiry()
        .orElseGet(
            () -> Refusal.SHUTDOWN.because("terminating connection: " + closed.getMessage()));
  }
}
