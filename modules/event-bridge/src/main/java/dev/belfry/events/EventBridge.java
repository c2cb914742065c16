package dev.belfry.events;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventConstants;
import org.osgi.service.event.EventHandler;

/**
 * The bridge of one database. It runs only while it has a configuration, and outlives a change of
 * that or of Event Admin, so that no commit falls between two listeners.
 */
@Component(
    configurationPid = "dev.belfry.events",
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true,
    property = EventConstants.EVENT_TOPIC + "=dev/belfry/PUBLISH")
public final class EventBridge implements EventHandler {
  private static final String DEFAULT_DATABASE = "belfry";

  private final Belfry belfry;
  private final EventSender events = new EventSender();
  private final EventPublisher publisher = new EventPublisher();
  private volatile NotificationForwarder forwarder;

  /** For Declarative Services. The settings are {@code database} and {@code channels}. */
  @Activate
  public EventBridge(@Reference Belfry belfry, Map<String, Object> settings) {
    this.belfry = belfry;
    forwarder = NotificationForwarder.start(databaseIn(settings), channelsIn(settings), events);
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  void setEventAdmin(EventAdmin admin) {
    events.use(admin);
  }

  void unsetEventAdmin(EventAdmin admin) {
    events.stopUsing(admin);
  }

  /** A setting that is refused leaves the bridge as it was. */
  @Modified
  void reconfigure(Map<String, Object> settings) {
    Database database = databaseIn(settings);
    NotificationForwarder old = forwarder;
    if (database.name().equals(old.database.name())) {
      old.listenTo(channelsIn(settings));
    } else {
      forwarder = NotificationForwarder.start(database, channelsIn(settings), events);
      old.stop();
    }
  }

  @Deactivate
  void stop() {
    publisher.stop();
    forwarder.stop();
  }

  @Override
  public void handleEvent(Event event) {
    Database database = forwarder.database;
    Object addressee = event.getProperty("database");
    if (database.name().equals(addressee == null ? DEFAULT_DATABASE : addressee)) {
      publisher.publish(database, event);
    }
  }

  private Database databaseIn(Map<String, Object> settings) {
    return belfry.database(settings.getOrDefault("database", DEFAULT_DATABASE).toString());
  }

  /** Configuration Admin has three ways to hold a list. */
  private static Set<String> channelsIn(Map<String, Object> settings) {
    Object setting = settings.getOrDefault("channels", "");
    Stream<?> names = setting instanceof Collection<?> list
        ? list.stream()
        : Arrays.stream(
            setting instanceof String[] array ? array : setting.toString().split(",", -1));
    return names
        .map(name -> name.toString().strip())
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }
}
