package dev.belfry.jdbc.engine;

import static dev.belfry.jdbc.engine.ConnectionRequest.refusal;

import dev.belfry.api.Belfry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The engines that URLs have opened in this class loader, and the data that stays in memory between
 * them. Thread-safe. One engine's recovery or last checkpoint holds up no other.
 */
public final class SharedEngines {
  private static final Map<String, SharedEngine> BY_KEY = new ConcurrentHashMap<>();
  private static volatile Belfry.@Nullable Provider provider;

  private SharedEngines() {}

  /** {@code own} is what the URL means if it names no place. */
  public static EngineLease lease(ConnectionRequest request, @Nullable Belfry own) {
    Location location = request.location;
    if (location.key().isEmpty()) {
      if (own == null) {
        throw refusal("the URL names no directory. " + Location.FORMS);
      }
      return EngineLease.ofOpen(own, request);
    }
    while (true) {
      SharedEngine fresh = new SharedEngine(location);
      SharedEngine known = BY_KEY.putIfAbsent(location.key(), fresh);
      EngineLease lease = (known == null ? fresh : known).tryLease(request);
      if (lease != null) {
        return lease;
      }
    }
  }

  public static void forget(ConnectionRequest request) {
    if (!request.location.isMemory()) {
      throw refusal("only the data of a mem: URL can be forgotten");
    }
    SharedEngine known = BY_KEY.get(request.location.key());
    if (known != null) {
      known.forget();
    }
  }

  /** Under OSGi, where {@link java.util.ServiceLoader} finds no engine. */
  public static void openWith(Belfry.Provider container) {
    provider = container;
  }

  /** Closes every engine under its users, and forgets all data in memory. */
  public static void closeAll() {
    provider = null;
    List.copyOf(BY_KEY.values()).forEach(SharedEngine::closeNow);
  }

  static Belfry.Provider provider() {
    Belfry.Provider known = provider;
    return known != null ? known : Belfry.Provider.find();
  }

  static void remove(String key, SharedEngine ended) {
    BY_KEY.remove(key, ended);
  }
}
