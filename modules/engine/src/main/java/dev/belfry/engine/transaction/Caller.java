package dev.belfry.engine.transaction;

import dev.belfry.api.Reservation;
import dev.belfry.engine.lock.LockOwner;
import dev.belfry.engine.lock.LockWaitLimit;
import dev.belfry.scan.ScanControl;

/** The session that a transaction works for. */
public interface Caller extends LockWaitLimit {
  int id();

  LockOwner lockOwner();

  long databaseId();

  /** The running statement, which a scan keeps consulting after the call that began it. */
  ScanControl statement();

  /** Who owns what it creates. */
  String user();

  DrawnValues drawnValues();

  /** Starts a reservation of the session's. */
  Reservation reserve(String purpose);
}
