package dev.belfry.api;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A transaction's writes with the tables' rules left aside, and what else a {@link RuleEnforcer}
 * needs. Keys and NOT NULL still hold. Applications have no use for it.
 */
@ProviderType
public interface UncheckedWrites extends RowWrites {
  /**
   * The row in its table's present columns, with the defaults that those have. Others stay unset.
   */
  Row withDefaults(Row row);

  /**
   * Notes that a row which the transaction has deleted lives on in another table. Whoever has been
   * waiting for it then fails with {@link SqlState#SERIALIZATION_FAILURE}, and does not take it for
   * gone.
   */
  void noteMoved(Row deleted);

  /** A scan of the newest rows, whatever the isolation. */
  Cursor scanNewest(Scan scan);

  /**
   * Waits for whoever has locked the values that a row has in a secondary index, and locks them.
   */
  void lockKey(Index index, Row row);

  /** As {@link ReadView#save}. */
  byte[] save(Row row);

  /** As {@link ReadView#restore}. */
  Row restore(Table table, byte[] saved);

  /** Fails if the call that is running was cancelled or is out of time. */
  void checkStatement();

  /**
   * Has this transaction's commit also make the changes that one in another of the engine's
   * databases has made so far, so that both happen or neither does. Call it just before the commit.
   * The caller closes {@code other} once the commit has ended, and never commits it. Fails with
   * {@link SqlState#WRONG_STATE} if that has notifications or deferred work, or one is joined
   * already.
   */
  void join(WriteTransaction other);

  /** What was given to {@link #defer}. */
  Optional<DeferredWork> deferred();

  /** Gives the transaction its one piece of deferred work. */
  void defer(DeferredWork work);
}
