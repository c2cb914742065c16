package dev.belfry.api;

/**
 * What a transaction sees of other transactions' commits. The levels behave as in PostgreSQL.
 * Immutable. Later releases may add levels.
 */
public enum Isolation {
  /** Each read sees what was committed before it began. A writer works on the newest row. */
  READ_COMMITTED,
  /**
   * All reads see what was committed before the first of them. Writing a row that has changed since
   * fails with {@link SqlState#SERIALIZATION_FAILURE}.
   */
  REPEATABLE_READ,

  /**
   * As {@link #REPEATABLE_READ}, and all transactions of this level have the effect of running one
   * after the other. A commit that would break that fails with
   * {@link SqlState#SERIALIZATION_FAILURE}. One that only reads neither waits nor fails.
   */
  SERIALIZABLE
}
