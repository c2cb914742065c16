package dev.belfry.sql.executor.rules;

import dev.belfry.sql.catalog.TableRule;
import java.util.BitSet;

/** A rule that sees rows once they are written. */
interface AfterRule {
  /** The constraint or trigger that it is, or is one side of. */
  TableRule rule();

  /**
   * Asked as the row is written. {@code assigned} has the positions of the columns that an update
   * names.
   */
  boolean concerns(RowEvent event, BitSet assigned, StatementRules statement);

  default boolean mayBeDeferred(RowEvent event) {
    return rule().definition().deferral().isDeferrable();
  }

  void fire(RowEvent event, StatementRules statement);
}
