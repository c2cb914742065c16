package dev.belfry.sql.plpgsql;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A compiled statement. It keeps no state, which is all in the activation. */
interface Step {
  /** Null if the next statement follows. */
  @Nullable
  Jump run(Activation call);

  static Step of(Consumer<Activation> action) {
    return call -> {
      action.accept(call);
      return null;
    };
  }

  static Step inOrder(List<Step> steps) {
    Step[] all = steps.toArray(Step[]::new);
    return call -> {
      for (Step step : all) {
        Jump jump = step.run(call);
        if (jump != null) {
          return jump;
        }
      }
      return null;
    };
  }
}
