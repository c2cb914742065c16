package dev.belfry.api;

import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Makes one session's writes to tables that have rules. A rule is a {@linkplain ObjectDefinition
 * defined object} of one of the {@link #KINDS}, and holds for each table that it depends on. The
 * engine does not interpret it, so without an enforcer such a table can be read but not written.
 * {@code belfry-sql} provides one.
 */
@ConsumerType
public interface RuleEnforcer {
  /** The kinds of objects that are rules. */
  Set<String> KINDS = Set.of("constraint", "trigger", "computation", "partitioning", "partition");

  /**
   * What takes a call of the session's transaction. It may call that transaction, and writes
   * through {@link WriteTransaction#unchecked}. If it fails, the engine undoes what it has done.
   */
  RowWrites writesOf(WriteTransaction transaction);

  /** A service that serves the sessions which have no enforcer of their own. */
  @ConsumerType
  interface Provider {
    /** An enforcer whose memory ends with the session. */
    RuleEnforcer open(Belfry belfry, Session session, String user);
  }
}
