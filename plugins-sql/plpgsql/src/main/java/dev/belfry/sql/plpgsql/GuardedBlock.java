package dev.belfry.sql.plpgsql;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.NestedSql;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A block with handlers. A failure takes back all that its statements did, but not their variables.
 */
record GuardedBlock(Step body, List<Handler> handlers, Variable state, Variable message)
    implements Step {
  record Handler(Predicate<String> catches, Step body) {}

  @Override
  public @Nullable Jump run(Activation call) {
    NestedSql.Subtransaction changes = call.sql.beginSubtransaction();
    BelfryException failure;
    try {
      Jump jump = body.run(call);
      changes.release();
      return jump;
    } catch (BelfryException e) {
      failure = e;
    }
    changes.rollback();
    for (Handler handler : handlers) {
      if (handler.catches.test(failure.code())) {
        return handle(failure, handler.body, call);
      }
    }
    throw failure;
  }

  private @Nullable Jump handle(BelfryException failure, Step handler, Activation call) {
    BelfryException outer = call.handled;
    call.handled = failure.within(String.join("\n", call.sql.callers()));
    call.put(state, failure.code());
    call.put(message, failure.getMessage());
    try {
      return handler.run(call);
    } finally {
      call.handled = outer;
    }
  }
}
