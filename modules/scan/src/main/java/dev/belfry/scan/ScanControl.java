package dev.belfry.scan;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;

/** A session's hold on its running scan. */
public interface ScanControl {
  /** Throws if the scan is cancelled or out of time. Any thread calls it, once per leaf. */
  void check();

  /** The workers for a scan that names no number itself; 0 to let its size decide. */
  int forcedWorkers();

  /** Starts a reservation of the session's. Any thread may use it. */
  Reservation reserve(String purpose);

  /** Runs the user's filter over one leaf, on whichever thread has read that leaf. */
  default void filtering(Runnable work) {
    work.run();
  }

  /** What a cursor throws for a failure of its store, of which the statement may know the cause. */
  default BelfryException explain(BelfryException failure) {
    return failure;
  }
}
