package dev.belfry.events;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.osgi.service.event.Event;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one database's notifications into events. They are sent one at a time and synchronously, so
 * they keep commit order, and a slow handler's backlog stays in Belfry's queue. If the listener is
 * lost, it listens again and then reports the gap, so that what handlers reload misses nothing.
 */
final class NotificationForwarder {
  private static final Logger LOG = LoggerFactory.getLogger(EventBridge.class);
  private static final String NOTIFIED = "dev/belfry/NOTIFIED";
  private static final String GAP = "dev/belfry/GAP";
  private static final Duration IDLE_POLL = Duration.ofMillis(100);

  /** For the backlog to go out, and then again for a handler to return. */
  private static final long STOP_MILLIS = SECONDS.toMillis(2);

  final Database database;

  private final EventSender events;
  private final Thread thread = new Thread(this::forward, "belfry-event-bridge-out");

  // Guarded by the monitor.
  private Set<String> channels;
  private Session session;

  private volatile boolean stopping;
  private volatile boolean stopped;

  private NotificationForwarder(Database database, Set<String> channels, EventSender events) {
    this.database = database;
    this.channels = channels;
    this.events = events;
    this.session = listen(database, channels);
  }

  static NotificationForwarder start(Database database, Set<String> channels, EventSender events) {
    NotificationForwarder forwarder = new NotificationForwarder(database, channels, events);
    forwarder.thread.setDaemon(true);
    forwarder.thread.start();
    return forwarder;
  }

  /** Changes the channels in one commit, so those that stay miss nothing. */
  synchronized void listenTo(Set<String> wanted) {
    Set<String> before = channels;
    try {
      session.write(tx -> {
        before.stream().filter(name -> !wanted.contains(name)).forEach(tx::unlisten);
        wanted.forEach(tx::listen);
      });
    } catch (BelfryException e) {
      listen(database, wanted).close(); // throws if the fault is in the names
      session.close(); // its successor takes the new channels
    }
    channels = wanted;
  }

  /** Gives what has committed a moment to go out. */
  void stop() {
    stopping = true;
    awaitThread();
    stopped = true;
    synchronized (this) {
      session.close();
    }
    awaitThread();
  }

  private void forward() {
    Listener listener = listener();
    while (!stopped) {
      try {
        boolean last = stopping;
        List<Notification> polled = poll(listener, last ? Duration.ZERO : IDLE_POLL);
        if (last && polled.isEmpty()) {
          return;
        }
        polled.forEach(this::send);
      } catch (RuntimeException e) {
        if (!listenAgain()) {
          return;
        }
        listener = listener();
        LOG.warn("some notifications have not reached Event Admin: {}", e.getMessage());
        send(GAP, Map.of("database", database.name(), "reason", String.valueOf(e.getMessage())));
      }
    }
  }

  private static List<Notification> poll(Listener listener, Duration timeout) {
    var unused = Thread.interrupted(); // Handlers run on this thread, and may leave its flag set.
    return listener.poll(timeout);
  }

  /** False if the bridge stops first, as it does after the engine. */
  private boolean listenAgain() {
    while (true) {
      synchronized (this) {
        if (stopping) {
          return false;
        }
        try {
          session.close();
          session = listen(database, channels);
          return true;
        } catch (BelfryException e) {
          LOG.debug("the bridge cannot listen yet", e);
        }
      }
      LockSupport.parkNanos(IDLE_POLL.toNanos());
    }
  }

  private synchronized Listener listener() {
    return session.listener();
  }

  private static Session listen(Database database, Set<String> channels) {
    Session session = database.openSession();
    try {
      session.setLabel("event bridge");
      session.write(tx -> channels.forEach(tx::listen));
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void send(Notification notification) {
    send(
        NOTIFIED,
        Map.of(
            "database", database.name(),
            "channel", notification.channel(),
            "payload", notification.payload(),
            "bytes", notification.payloadBytes(),
            "sender", notification.senderId()));
  }

  private void send(String topic, Map<String, Object> properties) {
    events.send(new Event(topic, properties), () -> !stopped);
  }

  private void awaitThread() {
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
