package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.sql.executor.live.LiveQueries;
import dev.belfry.sql.executor.live.LiveQueries.Client;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The live queries of one session that have started, and its link to the bundle that serves them.
 * Thread-safe. It calls that bundle under its monitor, where neither waits for anything.
 */
final class Subscriptions {

  static final int MAX_PER_SESSION = 100_000;

  private record Started(LiveStatement statement, Runnable ending) {}

  final LiveHost host;
  final LiveChannels channels;

  private final InstalledExtensions.Cache watcher = this::endIfBundleLeft;

  @GuardedBy("this")
  private final Map<Outbox, Started> started = new HashMap<>();

  @GuardedBy("this")
  private @Nullable LiveQueries provider;

  @GuardedBy("this")
  private @Nullable Client client;

  @GuardedBy("this")
  private boolean closed;

  Subscriptions(SessionContext context) {
    this.host = new LiveHost(context);
    this.channels = new LiveChannels(this, context.session());
    InstalledExtensions.watch(watcher);
  }

  /** The bundle that serves. It waits briefly for one that is being updated. */
  static LiveQueries provider() {
    while (true) {
      long edition = InstalledExtensions.POINT.current().number();
      LiveQueries found = serving();
      if (found != null) {
        return found;
      } else if (!InstalledExtensions.awaitUpdate(edition)) {
        throw SqlError.NOT_SUPPORTED.because("live queries need the bundle belfry-sql-live");
      }
    }
  }

  /** Fails unless there is room for so many more. */
  synchronized void checkRoomFor(int more) {
    if (started.size() + more > MAX_PER_SESSION) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a session has at most " + MAX_PER_SESSION + " live queries");
    }
  }

  /** It does not wait. A subscription that cannot start ends with an error. */
  void start(LiveStatement statement) {
    BelfryException refusal = tryStart(statement);
    if (refusal != null) {
      statement.release();
      statement.fail(refusal);
    }
    endIfBundleLeft(); // which it may have done since it was looked up
  }

  /** Stops the work for a subscription, if that has not happened yet. */
  void stop(Outbox outbox) {
    Started ended;
    synchronized (this) {
      ended = started.remove(outbox);
    }
    if (ended != null) {
      ended.ending.run();
      ended.statement.release();
    }
  }

  void sessionClosed() {
    synchronized (this) {
      closed = true;
    }
    endAll(closedError(), any -> true);
    host.close();
  }

  private synchronized @Nullable BelfryException tryStart(LiveStatement statement) {
    if (closed) {
      return closedError();
    }
    if (client == null) {
      provider = serving();
      client = provider == null ? null : provider.connect(host);
    }
    if (client == null) {
      return bundleLeft();
    }
    try {
      started.put(statement.outbox, new Started(statement, client.subscribe(statement)));
      return null;
    } catch (BelfryException e) {
      return e;
    }
  }

  private void endIfBundleLeft() {
    endAll(null, used -> used != serving());
  }

  /** A null reason is the departure of the bundle. */
  private void endAll(@Nullable BelfryException reason, Predicate<LiveQueries> condition) {
    List<Started> ended;
    Client gone;
    synchronized (this) {
      if (provider == null || !condition.test(provider)) {
        return;
      }
      ended = List.copyOf(started.values());
      gone = requireNonNull(client);
      started.clear();
      provider = null;
      client = null;
    }
    gone.close();
    BelfryException failure = reason == null ? bundleLeft() : reason;
    for (Started one : ended) {
      one.statement.release();
      one.statement.fail(failure);
    }
  }

  private static @Nullable LiveQueries serving() {
    return InstalledExtensions.serving(LiveQueries.class);
  }

  private static BelfryException closedError() {
    return new BelfryException(SqlState.CLOSED, "the session of the live query has been closed");
  }

  private static BelfryException bundleLeft() {
    return new BelfryException(
        SqlState.PLUGIN_UNAVAILABLE,
        "the bundle of live queries has been stopped or updated. Subscribe again.");
  }
}
