package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * One statement of a session. See {@link Session#beginStatement}. For its session's thread.
 * {@link #check} fails with {@link SqlState#CANCELLED}.
 */
@ProviderType
public interface StatementScope extends AutoCloseable {
  /** Fails if the statement was cancelled or is out of time. Long loops of its own call this. */
  void check();

  /** Ends the statement. */
  @Override
  void close();
}
