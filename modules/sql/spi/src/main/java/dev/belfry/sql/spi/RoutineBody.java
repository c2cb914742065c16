package dev.belfry.sql.spi;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A compiled function or procedure. It serves one session, which may call it again while it runs.
 */
@ConsumerType
public interface RoutineBody {
  /**
   * Runs it, and returns its value.
   *
   * @param arguments one for each parameter, which is null for an output
   * @param rows takes each value of a routine that returns a set
   */
  @Nullable
  Object call(CallContext context, @Nullable Object[] arguments, Consumer<@Nullable Object> rows);
}
