package dev.belfry.storage.commit;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the engine still takes writes. Once shut, it stays shut until a restart. Thread-safe. */
final class WriteGate {
  private static final Logger LOG = LoggerFactory.getLogger(WriteGate.class);

  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();

  /** Shuts the gate after a fault that leaves the state of the disk or the store unknown. */
  void shut(Throwable cause) {
    if (fault.compareAndSet(null, cause)) {
      LOG.error("Belfry takes no more writes until it is restarted: " + describe(cause));
      if (cause instanceof VirtualMachineError) {
        // The callers carry on, so the host would not learn that its JVM has failed it.
        Thread thread = Thread.currentThread();
        thread
            .getUncaughtExceptionHandler()
            .uncaughtException(thread, new InternalError("the commit path has failed", cause));
      }
    }
  }

  /** The same, for a fault that the caller reports. */
  void shutQuietly(Throwable cause) {
    fault.compareAndSet(null, cause);
  }

  /** Shuts the gate unless the failure was for lack of space, which leaves everything known. */
  void shutUnlessDiskFull(Throwable failure) {
    if (!(failure instanceof BelfryException known && known.code().equals(SqlState.DISK_FULL))) {
      shut(failure);
    }
  }

  Optional<String> reasonShut() {
    return Optional.ofNullable(fault.get()).map(WriteGate::describe);
  }

  void checkOpen() {
    Throwable cause = fault.get();
    if (cause != null) {
      throw refusal(cause);
    }
  }

  static BelfryException refusal(Throwable cause) {
    return new BelfryException(
        SqlState.IO_ERROR,
        "Belfry takes no more writes after this fault: "
            + describe(cause)
            + ". Nothing was committed. Mend the cause and restart.",
        cause);
  }

  /** The error for commits whose records a fault may have left in the log. */
  static BelfryException outcomeUnknown(Throwable cause) {
    return new BelfryException(
        SqlState.OUTCOME_UNKNOWN,
        "the commit may or may not be there after a restart: " + describe(cause),
        cause);
  }

  static String describe(Throwable cause) {
    return cause instanceof BelfryException known ? known.getMessage() : cause.toString();
  }
}
