package dev.belfry.sql.planner;

import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.List;

/** Spells out the scan of a table, which for a partitioned one reads its partitions. */
record PartitionScans(StatementCatalog catalog, VariableFactory variables) {
  /** Partitions have their parent's columns in its order, and their rows stand in for its own. */
  Plan scan(TableSource table) {
    List<Long> leaves = new ArrayList<>();
    PartitionMap.of(catalog.reader().oidOf(table.table()), catalog).ifPresent(map -> collect(map, leaves));
    if (leaves.isEmpty()) {
      return TableScan.of(table);
    }
    return new Append(
        Expressions.map(leaves, leaf -> {
          TableSource partition = variables.table(table.alias(), catalog.table(leaf, false), catalog);
          return new Branch(TableScan.of(partition), shown(partition));
        }),
        shown(table));
  }

  private void collect(PartitionMap map, List<Long> leaves) {
    for (long oid : map.partitions()) {
      PartitionMap.of(oid, catalog).ifPresentOrElse(inner -> collect(inner, leaves), () -> leaves.add(oid));
    }
  }

  private static List<Variable> shown(TableSource table) {
    return Expressions.concat(table.columns(), List.of(table.row()));
  }
}
