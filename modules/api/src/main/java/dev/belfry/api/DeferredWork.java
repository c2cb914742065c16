package dev.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/** What a transaction's rules have put off until its commit. For the transaction's thread. */
@ConsumerType
public interface DeferredWork {
  /** Whether {@link #run} has anything to do. */
  boolean isPending();

  /** Does it all, and may call the transaction. After a failure the commit rolls back. */
  void run();

  /** A number for its present state, which is 0 at first. */
  int mark();

  /** Goes back to a state, as the transaction does. */
  void rollbackTo(int mark);

  /** The transaction has ended. Any thread may call this. */
  void close();
}
