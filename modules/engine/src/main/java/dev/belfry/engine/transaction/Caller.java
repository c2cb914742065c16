package dev.belfry.engine.transaction;

import dev.belfry.engine.lock.Patience;
import dev.belfry.engine.scan.ScanControl;

/** The session that a transaction works for. */
public interface Caller extends Patience {
  int id();

  long databaseId();

  /** The running statement, which a scan keeps consulting after the call that began it. */
  ScanControl statement();
}
