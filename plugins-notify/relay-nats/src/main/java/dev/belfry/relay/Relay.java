package dev.belfry.relay;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatusSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Shares a {@link Belfry}'s channels with the other nodes on one NATS server, until it is closed.
 * Thread-safe.
 *
 * <p>Starting does not wait for NATS, and no failure of NATS ends the relay: it shows in status and
 * health, as the component {@code relay}. A start fails with a {@link BelfryException}:
 * {@link SqlState#INVALID_PARAMETER} for a wrong {@linkplain RelaySettings setting}, and
 * {@link SqlState#IN_USE} if the engine has a relay already.
 */
public final class Relay implements AutoCloseable {
  /** The local channel on which a node says that it may have missed notifications. */
  public static final String GAP_CHANNEL = "belfry.relay_gap";

  /** JetStream acknowledges at once, and by default flushes every two minutes. */
  static final Duration FLUSH_TIME = Duration.ofMinutes(5);

  private final List<RetryLoop> loops = new ArrayList<>();
  private final SharedConnection nats;
  private final StatusSource.Registration listed;

  Relay(Belfry belfry, Settings settings, Duration flushTime) {
    SharedChannels shared = new SharedChannels(settings);
    List<String> databases = RelaySettings.list(settings, RelaySettings.DATABASES);
    Duration retention = settings.get(RelaySettings.RETENTION);
    nats = new SharedConnection(settings);
    RelayStatus status = new RelayStatus(nats);
    listed = belfry.management().addStatus("relay", status);
    loops.add(new RetryLoop("ping", status, nats::watch));
    for (String database : databases) {
      RelayedDatabase relayed = new RelayedDatabase(belfry, database, shared, nats, status);
      RetainedStream stream = new RetainedStream(relayed, retention);
      loops.add(new RetryLoop("plain-out of " + database, status, new PlainSender(relayed)));
      loops.add(new RetryLoop("plain-in of " + database, status, new PlainReceiver(relayed)));
      loops.add(new RetryLoop(
          "retained-out of " + database, status, new RetainedSender(relayed, stream, flushTime)));
      loops.add(new RetryLoop(
          "retained-in of " + database, status, new RetainedReceiver(relayed, stream)));
    }
    loops.forEach(RetryLoop::start);
  }

  /** Starts as the settings of {@code belfry} say. */
  public static Relay start(Belfry belfry) {
    return start(belfry, belfry.settings());
  }

  /** Starts with settings of its own. */
  public static Relay start(Belfry belfry, Settings settings) {
    if (belfry.management().cluster().isPresent()) {
      throw new BelfryException(
          SqlState.NOT_SUPPORTED,
          "the relay cannot run on a member of a cluster, since each member would send everything");
    }
    return new Relay(belfry, settings, FLUSH_TIME);
  }

  /**
   * Gives plain notifications that have committed up to a second to go out, and stops. Retained
   * ones wait for the next start. Call it before the engine closes. Does nothing the second time.
   */
  @Override
  public void close() {
    loops.forEach(RetryLoop::askToStop);
    loops.forEach(RetryLoop::awaitEnd);
    nats.close();
    listed.close();
  }
}
