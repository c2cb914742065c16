package dev.belfry.sql.executor.rules;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import java.util.BitSet;

/** The side of a foreign key that sees the rows which refer. */
final class ChildCheck implements AfterRule {
  private final TableRule rule;
  private final RuleDefinition.ForeignKey definition;
  private final int[] positions;

  ChildCheck(TableRule rule, Table table) {
    this.rule = rule;
    this.definition = (RuleDefinition.ForeignKey) rule.definition();
    this.positions = KeyColumns.positionsOf(definition.columns(), table);
  }

  @Override
  public TableRule rule() {
    return rule;
  }

  @Override
  public boolean concerns(RowEvent event, BitSet assigned, StatementRules statement) {
    Row row = event.after();
    return row != null
        && event.changes(positions)
        && ForeignKeyLink.needsParent(row, positions, definition)
        && statement.heeds(definition.inChild());
  }

  /**
   * The row may have been changed or deleted since, so a key without a parent must still be in use
   * to count.
   */
  @Override
  public void fire(RowEvent event, StatementRules statement) {
    Row row = requireNonNull(event.after());
    ForeignKeyLink link = statement.linkOf(rule);
    Frame frame = statement.frame();
    if ((link.hasNull(row) || !link.lockParentOf(row, frame))
        && !frame
            .transaction()
            .unchecked()
            .scanNewest(link.child.having(link.child.valuesOf(row)).limit(1))
            .toList()
            .isEmpty()) {
      throw link.orphan(row, frame);
    }
  }
}
