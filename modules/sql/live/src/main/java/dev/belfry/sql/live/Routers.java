package dev.belfry.sql.live;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.Belfry;
import dev.belfry.sql.executor.live.LiveSession;
import java.util.HashMap;
import java.util.Map;

/** The router of each database that has subscriptions. Thread-safe. */
final class Routers {

  /** An engine's handles are compared by identity. */
  private record Place(Belfry belfry, String database) {}

  private final Workers workers;

  @GuardedBy("this")
  private final Map<Place, Router> byPlace = new HashMap<>();

  @GuardedBy("this")
  private final Multiset<Router> users = HashMultiset.create();

  Routers(Workers workers) {
    this.workers = workers;
  }

  /** The router for a session, which serves until all who have joined have left. */
  synchronized Router join(LiveSession session) {
    Router router = byPlace.computeIfAbsent(
        placeOf(session), place -> Router.start(session.database(), workers));
    users.add(router);
    return router;
  }

  synchronized void leave(LiveSession session, Router router) {
    if (users.remove(router, 1) == 1) {
      byPlace.remove(placeOf(session));
      router.stop();
    }
  }

  private static Place placeOf(LiveSession session) {
    return new Place(session.belfry(), session.database().name());
  }
}
