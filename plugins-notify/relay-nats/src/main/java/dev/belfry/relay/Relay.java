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

  private final List<Loop> loops = new ArrayList<>();
  private final Broker broker;
  private final StatusSource.Registration listed;

  private Relay(Belfry belfry, Settings settings) {
    Selection selection = new Selection(settings);
    List<String> databases = RelaySettings.list(settings, RelaySettings.DATABASES);
    Duration retention = settings.get(RelaySettings.RETENTION);
    broker = new Broker(settings);
    Progress progress = new Progress(broker);
    listed = belfry.management().addStatus("relay", progress);
    for (String database : databases) {
      Link link = new Link(belfry, database, selection, broker, progress);
      Journal journal = new Journal(link, retention);
      loops.add(new Loop("plain-out", link, new PlainSender(link)));
      loops.add(new Loop("plain-in", link, new PlainReceiver(link)));
      loops.add(new Loop("retained-out", link, new RetainedSender(link, journal)));
      loops.add(new Loop("retained-in", link, new RetainedReceiver(link, journal)));
    }
    loops.forEach(Loop::start);
  }

  /** Starts as the settings of {@code belfry} say. */
  public static Relay start(Belfry belfry) {
    return start(belfry, belfry.settings());
  }

  /** Starts with settings of its own. */
  public static Relay start(Belfry belfry, Settings settings) {
    return new Relay(belfry, settings);
  }

  /**
   * Gives plain notifications that have committed up to a second to go out, and stops. Retained
   * ones wait for the next start. Call it before the engine closes. Does nothing the second time.
   */
  @Override
  public void close() {
    loops.forEach(Loop::askToStop);
    loops.forEach(Loop::awaitEnd);
    broker.close();
    listed.close();
  }
}
