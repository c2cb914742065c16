package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a scan's filter out of the scan's own session. On a worker it would wait for the session's
 * mutex, whose holder waits for that worker. A serial scan refuses too, so that a program does not
 * begin to fail only when its table has grown.
 */
final class FilterGuard {
  private static final ThreadLocal<@Nullable EngineSession> FILTERING_FOR = new ThreadLocal<>();

  private FilterGuard() {}

  static void run(EngineSession session, Runnable filter) {
    EngineSession outer = FILTERING_FOR.get();
    session.hasFiltered = true;
    FILTERING_FOR.set(session);
    try {
      filter.run();
    } finally {
      FILTERING_FOR.set(outer);
    }
  }

  static void checkOutsideFilterOf(EngineSession session) {
    if (session.hasFiltered && FILTERING_FOR.get() == session) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "a scan's filter must not use or close the scan's own transaction. Test the rows that"
              + " the cursor returns instead.");
    }
  }
}
