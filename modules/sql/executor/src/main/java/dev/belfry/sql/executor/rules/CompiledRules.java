package dev.belfry.sql.executor.rules;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.TriggerTiming;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All the rules of one table, ready to run. A session keeps them while their definitions hold. */
final class CompiledRules {
  private record CacheKey(long tableOid) {}

  final long oid;
  final Table table;
  final boolean isPartition;
  final RowType rowType;
  final RowRules rows;

  /** Null unless the table is partitioned. */
  final @Nullable PartitionMap partitions;

  /** In the order of their names. */
  final List<CompiledTrigger> triggers = new ArrayList<>();

  /** In the order in which they see a row. */
  final List<AfterRule> afterRules = new ArrayList<>();

  /** Whether a row's rules leave the transaction alone, as a bulk load requires. */
  final boolean allowsLoad;

  private CompiledRules(long oid, StatementCatalog catalog, Frame frame) {
    WriteTransaction transaction = frame.transaction();
    Binder binder = new Binder(catalog, List.of(), frame, frame::reserve);
    this.oid = oid;
    CatalogObject view = catalog.view(oid).orElse(null);
    this.table = view == null ? catalog.table(oid, true).get(0).table() : catalog.shapeOf(view);
    this.rowType = catalog.rowTypeOf(oid);
    List<TableRule> own = view == null ? TableRule.of(oid, transaction) : catalog.partsOf(view);
    this.rows = new RowRules(table, rowType, own, PartitionMap.constraintOf(oid, catalog), binder);
    this.partitions = PartitionMap.of(oid, catalog).orElse(null);
    this.isPartition = PartitionBound.of(transaction, oid).isPresent();
    List<TableRule> oldestFirst =
        own.stream().sorted(Comparator.comparingLong(TableRule::oid)).toList();
    for (TableRule rule : oldestFirst) {
      if (rule.definition() instanceof RuleDefinition.Key key && key.deferral().isDeferrable()) {
        afterRules.add(new DeferrableKey(rule, key, table, catalog, transaction));
      }
    }
    int forNewRows = afterRules.size();
    TableRule.referringTo(oid, transaction)
        .forEach(rule -> afterRules.add(new ParentAction(rule, table)));
    for (TableRule rule : oldestFirst) {
      if (rule.definition() instanceof RuleDefinition.ForeignKey) {
        afterRules.add(new ChildCheck(rule, table));
        forNewRows++;
      }
    }
    for (TableRule rule : own) {
      if (rule.definition() instanceof RuleDefinition.Trigger) {
        triggers.add(new CompiledTrigger(rule, table, rowType, catalog, binder));
      }
    }
    afterRules.addAll(triggers(TriggerTiming.AFTER, true));
    allowsLoad = forNewRows == 0 && triggers.isEmpty() && !catalog.routinesUseTransaction();
  }

  /** Locks the table for writing. They last as long as the frame. */
  static CompiledRules of(long tableOid, Frame frame) {
    return frame.derived(
        new CacheKey(tableOid), catalog -> new CompiledRules(tableOid, catalog, frame));
  }

  List<CompiledTrigger> triggers(TriggerTiming timing, boolean forRows) {
    return triggers.isEmpty()
        ? List.of()
        : triggers.stream()
            .filter(
                one -> one.definition.timing() == timing && one.definition.isForRow() == forRows)
            .toList();
  }
}
