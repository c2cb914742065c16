package dev.belfry.sql.session;

import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.extension.InstalledExtensions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * What a session has made of the catalog and keeps for later statements, such as a table's compiled
 * rules.
 */
final class Derivations {
  private static final int MAX_KEPT = 1000;
  private static final int BYTES_EACH = 8 << 10;

  private final SessionContext context;
  private final Reservation memory;

  /** Any thread may clear it. */
  private final Map<Object, Derived<?>> kept = new ConcurrentHashMap<>();

  private final InstalledExtensions.Cache cache = kept::clear;

  Derivations(SessionContext context) {
    this.context = context;
    this.memory = context.session().reserve("the session's compiled rules");
    InstalledExtensions.watch(cache);
  }

  /** Its extensions stay until the frame is closed. */
  @SuppressWarnings("unchecked") // each key is asked for with one function
  <T> T lease(Object key, Function<StatementCatalog, T> making, Frame frame) {
    Derived<?> found = kept.get(key);
    while (found == null || !found.tryLease(context)) {
      found = Derived.of(context, making);
      if (kept.size() >= MAX_KEPT || !memory.tryGrow(BYTES_EACH)) {
        kept.clear();
      }
      kept.put(key, found);
      memory.resize((long) BYTES_EACH * kept.size());
    }
    frame.onClose(found::release);
    return (T) found.value();
  }
}
