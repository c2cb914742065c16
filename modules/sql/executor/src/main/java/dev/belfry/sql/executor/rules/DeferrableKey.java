package dev.belfry.sql.executor.rules;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Index;
import dev.belfry.api.LockStrength;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import java.util.BitSet;
import java.util.List;

/**
 * A unique key whose index takes duplicates, so that they can be looked for later. Those who look
 * for the same key take turns, so the second sees what the first has committed.
 */
final class DeferrableKey implements AfterRule {
  private final TableRule rule;
  private final Index index;
  private final KeyColumns key;

  DeferrableKey(
      TableRule rule,
      RuleDefinition.Key definition,
      Table table,
      StatementCatalog catalog,
      ReadTransaction transaction) {
    List<Index> indexes = transaction.indexes(table);
    this.rule = rule;
    this.index =
        indexes.stream().filter(one -> one.name().equals(rule.name())).findAny().orElseThrow();
    this.key = new KeyColumns(List.of(index), definition.columns(), catalog);
  }

  @Override
  public TableRule rule() {
    return rule;
  }

  @Override
  public boolean concerns(RowEvent event, BitSet assigned, StatementRules statement) {
    Row row = event.after();
    return row != null
        && event.changes(key.positions)
        && (index.areNullsEqual() || KeyColumns.nullsIn(row, key.positions) == 0);
  }

  @Override
  public void fire(RowEvent event, StatementRules statement) {
    Row row = requireNonNull(event.after());
    WriteTransaction transaction = statement.frame().transaction();
    transaction.unchecked().lockKey(index, row);
    if (key.countNewest(key.valuesOf(row), 2, LockStrength.SHARE, transaction) > 1) {
      Frame frame = statement.frame();
      throw Violations.showing(
          Violations.duplicate(key.table, rule.name()),
          key.table,
          key.describe(row, frame) + " already exists.",
          frame);
    }
  }
}
