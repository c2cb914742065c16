package dev.belfry.events;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventConstants;
import org.osgi.service.event.EventHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bridge of one database. It runs only while it has a configuration. */
@Component(
    configurationPid = "dev.belfry.events",
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true,
    property = EventConstants.EVENT_TOPIC + "=dev/belfry/PUBLISH")
public final class EventBridge implements EventHandler {
  private static final Logger LOG = LoggerFactory.getLogger(EventBridge.class);
  private static final String NOTIFIED = "dev/belfry/NOTIFIED";

  private final Database database;
  private final EventAdmin events;
  private final Listener listener;
  private volatile boolean stopped;

  /** For Declarative Services. The settings are {@code database} and {@code channels}. */
  @Activate
  public EventBridge(
      @Reference Belfry belfry, @Reference EventAdmin events, Map<String, Object> settings) {
    this.database = belfry.database(settings.getOrDefault("database", "belfry").toString());
    this.events = events;
    this.listener = database.listen(channelsIn(settings.getOrDefault("channels", "")));
  }

  @Activate
  void start() {
    Thread thread = new Thread(this::forward, "belfry-event-bridge");
    thread.setDaemon(true);
    thread.start();
  }

  @Deactivate
  void stop() {
    stopped = true;
    listener.close();
  }

  @Override
  public void handleEvent(Event event) {
    Object addressee = event.getProperty("database");
    if (!database.name().equals(addressee == null ? "belfry" : addressee)) {
      return;
    }
    Object payload = event.getProperty("payload");
    try {
      if (!(event.getProperty("channel") instanceof String channel)) {
        throw new BelfryException(SqlState.INVALID_PARAMETER, "it has no text named \"channel\"");
      }
      database.write(tx -> {
        if (payload instanceof byte[] bytes) {
          tx.publish(channel, bytes);
        } else {
          tx.publish(channel, payload == null ? "" : payload.toString());
        }
      });
    } catch (BelfryException e) {
      LOG.warn("an event was not published: {}", e.getMessage());
    }
  }

  /** Configuration Admin has three ways to hold a list. */
  private static String[] channelsIn(Object setting) {
    Stream<?> names = setting instanceof Collection<?> list
        ? list.stream()
        : Arrays.stream(
            setting instanceof String[] array ? array : setting.toString().split(",", -1));
    return names
        .map(name -> name.toString().strip())
        .filter(name -> !name.isEmpty())
        .toArray(String[]::new);
  }

  private void forward() {
    try (listener) { // Left open and unread, it would fill the queue.
      while (!stopped) {
        for (Notification notification : poll()) {
          if (!stopped) { // Else the rest would mix with what the next bridge sends.
            send(notification);
          }
        }
      }
    } catch (RuntimeException e) {
      if (!stopped
          && !(e instanceof BelfryException known && known.code().equals(SqlState.CLOSED))) {
        LOG.error(
            "notifications no longer reach Event Admin; restart the bridge: {}", e.toString());
      }
    }
  }

  private List<Notification> poll() {
    var unused = Thread.interrupted(); // Handlers run on this thread, and may leave its flag set.
    try {
      return listener.poll(Duration.ofHours(1));
    } catch (BelfryException e) {
      if (e.isRetryable()) {
        return List.of();
      }
      throw e;
    }
  }

  private void send(Notification notification) {
    events.sendEvent(new Event(
        NOTIFIED,
        Map.of(
            "database", database.name(),
            "channel", notification.channel(),
            "payload", notification.payload(),
            "bytes", notification.payloadBytes(),
            "sender", notification.senderId())));
  }
}
