package dev.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Receives one channel by being an OSGi service with the property {@link #CHANNEL}.
 *
 * <pre>{@code
 * @Component(property = "belfry.channel=orders")
 * public class Mailer implements NotificationHandler { ... }
 * }</pre>
 *
 * <p>Calls come one at a time and in commit order, on a thread that serves this handler alone. On a
 * retained channel Belfry keeps its position as a {@linkplain Bookmark#subscription named
 * subscription}. It then misses nothing while it is away, and hears nothing twice unless the
 * process dies or the position cannot be stored.
 */
@ConsumerType
@FunctionalInterface
public interface NotificationHandler {
  /** The service property that names the channel. */
  String CHANNEL = "belfry.channel";

  /** The service property that names the database; by default {@code belfry}. */
  String DATABASE = "belfry.database";

  /** The service property that names the subscription; by default the component's name. */
  String SUBSCRIPTION = "belfry.subscription";

  /**
   * Handles one notification. If it throws, a retained one is offered again after a pause, and any
   * other is passed over.
   */
  void handle(Notification notification) throws Exception;
}
