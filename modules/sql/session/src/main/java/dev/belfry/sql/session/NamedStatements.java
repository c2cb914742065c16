package dev.belfry.sql.session;

import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The statements and portals that a gateway keeps by name, for the SQL that names them. It is
 * called on the thread that runs the session's statement.
 */
@ConsumerType
public interface NamedStatements {
  /** The prepared statement of this name, if there is one. */
  default Optional<Query> statement(String name) {
    return Optional.empty();
  }

  /** The names of the prepared statements. */
  default Set<String> statementNames() {
    return Set.of();
  }

  /** The statement of the portal of this name, if there is one and it is not running. */
  default Optional<Query> portal(String name) {
    return Optional.empty();
  }

  /** A portal's suspended result, which is started if need be. Nothing if it has ended. */
  default Optional<Result> startPortal(String name) {
    return Optional.empty();
  }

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
