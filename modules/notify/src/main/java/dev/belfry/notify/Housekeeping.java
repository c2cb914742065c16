package dev.belfry.notify;

import com.google.common.util.concurrent.MoreExecutors;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs chores in the background in turn, so any number of them take one thread. Thread-safe. */
final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);

  private final Executor inTurn;

  Housekeeping(Executor background) {
    inTurn = MoreExecutors.newSequentialExecutor(background);
  }

  /** Schedules a chore, or says that it cannot. */
  boolean offer(Runnable chore) {
    try {
      inTurn.execute(chore);
      return true;
    } catch (RejectedExecutionException e) {
      LOG.debug("housekeeping was refused, as it is while the engine closes", e);
    } catch (OutOfMemoryError e) {
      LOG.warn("no thread could be started for housekeeping", e);
    }
    return false;
  }
}
