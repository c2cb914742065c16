package dev.belfry.sql.executor.expression;

import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.TriggerEvent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a database's functions and procedures for a session. */
public interface Routines {
  /**
   * Returns the value or, for a set, an iterator of them that lasts as long as the frame.
   *
   * @param trigger what a trigger's function is called for; else null
   */
  @Nullable
  Object call(
      StoredRoutine routine,
      List<@Nullable Object> arguments,
      Frame frame,
      @Nullable TriggerEvent trigger);

  /** The same for a bundle's function that a trigger calls. */
  @Nullable
  Object callForTrigger(JavaMethod function, Frame frame, TriggerEvent trigger);

  /** Fails if a new routine's language is unknown, or if its code is faulty. */
  void check(StoredRoutine routine);

  NestedSql sql();

  /** What the innermost routine was called for. */
  Optional<TriggerEvent> trigger();

  /** How many of the routines that are running were called by triggers. */
  int triggerDepth();
}
