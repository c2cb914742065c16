package dev.belfry.events;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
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

  /** For Declarative Services. The settings are {@code database} and {@code channels}. */
  @Activate
  public EventBridge(
      @Reference Belfry belfry, @Reference EventAdmin events, Map<String, Object> settings) {
    this.database = belfry.database(settings.getOrDefault("database", "belfry").toString());
    this.events = events;
    Object channels = settings.getOrDefault("channels", "");
    this.listener = database.listen(Arrays.stream(
            channels instanceof String[] list ? list : channels.toString().split(",", -1))
        .map(String::strip)
        .filter(channel -> !channel.isEmpty())
        .toArray(String[]::new));
  }

  @Activate
  void start() {
    Thread thread = new Thread(this::forward, "belfry-event-bridge");
    thread.setDaemon(true);
    thread.start();
  }

  @Deactivate
  void stop() {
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

  private void forward() {
    while (true) {
      try {
        listener.poll(Duration.ofHours(1)).forEach(this::send);
      } catch (BelfryException e) {
        if (!e.isRetryable()) {
          if (!e.code().equals(SqlState.CLOSED)) {
            LOG.error("notifications no longer reach Event Admin: {}", e.getMessage());
          }
          return;
        }
      }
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
