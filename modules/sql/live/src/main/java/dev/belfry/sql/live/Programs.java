package dev.belfry.sql.live;

import dev.belfry.api.Reservation;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.LiveSession;
import dev.belfry.sql.live.step.Program;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The compiled queries of one client, each shared by the subscriptions of its shape. For its
 * worker.
 */
final class Programs {

  private final LiveSession session;
  private final Map<Object, Shared> byShape = new HashMap<>();

  /** Counts the turns. Within one the snapshot stays the same, so a program is checked once. */
  private long turn;

  Programs(LiveSession session) {
    this.session = session;
  }

  void beginTurn() {
    turn++;
  }

  /** The caller closes it. */
  Shared open(LiveRequest request) {
    Shared shared = byShape.computeIfAbsent(request.shape(), Shared::new);
    shared.users++;
    return shared;
  }

  /** One shape's program, whichever that is at the time. */
  final class Shared {

    private final Object shape;
    private final Reservation memory = session.reserve("the plan of a live query");
    private int users;
    private @Nullable Program program;
    private @Nullable Object compiledIn;
    private long checkedInTurn;

    private Shared(Object shape) {
      this.shape = shape;
    }

    /**
     * One for the definitions, rights and extensions as they are, with a lease on those it calls.
     */
    Program lease(LiveRequest request, SessionEnvironment environment) {
      while (true) {
        Object epoch = session.epoch();
        Program known = program;
        if (known == null
            || !epoch.equals(compiledIn)
            || (checkedInTurn != turn && !known.holdsIn(environment.transaction()))) {
          program = null;
          known = request.bind(query -> new Program(query, request.printer(query)));
          memory.resize(known.heapBytes());
          program = known;
          compiledIn = epoch;
        }
        checkedInTurn = turn;
        if (known.dependencies().tryLease()) {
          return known;
        }
        program = null;
      }
    }

    void close() {
      if (--users == 0) {
        byShape.remove(shape);
        memory.close();
      }
    }
  }
}
