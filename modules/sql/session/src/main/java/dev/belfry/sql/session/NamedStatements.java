package dev.belfry.sql.session;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * The statements and portals that a gateway keeps by name, for DEALLOCATE, CLOSE and DISCARD. It is
 * called on the thread that runs the session's statement.
 */
@ConsumerType
public interface NamedStatements {
  /** Forgets a prepared statement. False if there is none of that name. */
  default boolean deallocate(String name) {
    return false;
  }

  /** Forgets all named prepared statements. */
  default void deallocateAll() {}

  /** Closes a portal. False if there is none of that name. */
  default boolean closePortal(String name) {
    return false;
  }

  /** Closes all portals but the one that is running. */
  default void closeAllPortals() {}
}
