package dev.belfry.engine.osgi;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.belfry.api.Belfry;
import dev.belfry.api.Health;
import dev.belfry.api.NotificationHandler;
import dev.belfry.api.StatusSource;
import dev.belfry.slots.Slot;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Gives each {@link NotificationHandler} service the channel that its properties name. */
@Component(service = {})
public final class Whiteboard implements StatusSource {
  private final Belfry belfry;

  /** By service id. */
  private final Map<Object, HandlerDelivery> deliveries = new ConcurrentHashMap<>();

  /** A bundle's new version may start beside its old one, and must wait for its subscription. */
  private final Set<HandlerDelivery.Address> taken = ConcurrentHashMap.newKeySet();

  /** Guarded by this. Listed only while there is a handler. */
  private StatusSource.@Nullable Registration listed;

  /** For Declarative Services. */
  @Activate
  public Whiteboard(@Reference Belfry belfry) {
    this.belfry = belfry;
  }

  @Reference(
      cardinality = MULTIPLE,
      policy = DYNAMIC,
      target = "(" + NotificationHandler.CHANNEL + "=*)")
  void addHandler(NotificationHandler handler, ServiceReference<?> service) {
    HandlerDelivery delivery =
        new HandlerDelivery(belfry, handler, addressOf(handler, service), taken);
    deliveries.put(idOf(service), delivery);
    delivery.start();
    updateListing();
  }

  void updatedHandler(NotificationHandler handler, ServiceReference<?> service) {
    HandlerDelivery running = deliveries.get(idOf(service));
    if (running != null && !running.address.equals(addressOf(handler, service))) {
      removeHandler(service);
      addHandler(handler, service);
    }
  }

  /** Returns once the handler has had its last call, and its position is stored. */
  void removeHandler(ServiceReference<?> service) {
    HandlerDelivery delivery = deliveries.remove(idOf(service));
    if (delivery != null) {
      delivery.stop(belfry.settings().get(Slot.TIMEOUT));
    }
    updateListing();
  }

  @Override
  public Health health() {
    return faults().isEmpty() ? Health.up() : Health.degraded("a handler is failing");
  }

  @Override
  public Map<String, Object> status() {
    String faults = faults();
    return faults.isEmpty()
        ? Map.of("handlers", deliveries.size())
        : Map.of("handlers", deliveries.size(), "faults", faults);
  }

  private String faults() {
    return deliveries.values().stream()
        .map(HandlerDelivery::fault)
        .filter(fault -> !fault.isEmpty())
        .collect(joining("; "));
  }

  private synchronized void updateListing() {
    if (listed == null && !deliveries.isEmpty()) {
      listed = belfry.management().addStatus("whiteboard", this);
    } else if (listed != null && deliveries.isEmpty()) {
      listed.close();
      listed = null;
    }
  }

  private static HandlerDelivery.Address addressOf(
      NotificationHandler handler, ServiceReference<?> service) {
    // A lambda's class has another name in each run, so its host stands in for it.
    String host = handler.getClass().getName().replaceFirst("\\$\\$Lambda.*", "");
    return new HandlerDelivery.Address(
        property(service, NotificationHandler.DATABASE, "belfry"),
        property(service, NotificationHandler.CHANNEL, ""),
        property(
            service, NotificationHandler.SUBSCRIPTION, property(service, "component.name", host)));
  }

  /** Several values come out as an empty name, which is then refused. */
  private static String property(ServiceReference<?> service, String name, String otherwise) {
    Object value = requireNonNullElse(service.getProperty(name), otherwise);
    return value instanceof Object[] || value instanceof Collection<?> ? "" : value.toString();
  }

  private static Object idOf(ServiceReference<?> service) {
    return service.getProperty(Constants.SERVICE_ID);
  }
}
