package dev.belfry.api;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A set of tables and channels. Thread-safe, and needs no closing. Each transaction begun here has
 * a session of its own, which ends with it.
 */
@ProviderType
public interface Database extends Transactional {
  /** The name. */
  String name();

  /** Opens a session, which the caller closes. */
  Session openSession();

  /**
   * Creates whichever of a table and its indexes are missing, in one commit. Fails with
   * {@link SqlState#INVALID_DEFINITION} if one exists with another key, or without one of the
   * columns.
   */
  void createIfAbsent(Table table, Index... indexes);

  /** Opens a session that listens to these channels from now on, and returns its listener. */
  Listener listen(String... channels);

  /** Listens to a channel and {@linkplain Listener#subscribe subscribes}, until that ends. */
  Subscription subscribe(
      String channel, Executor executor, Consumer<? super Notification> callback);
}
