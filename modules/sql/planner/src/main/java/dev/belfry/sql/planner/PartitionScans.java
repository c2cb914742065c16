package dev.belfry.sql.planner;

import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** Spells out the scan of a table, which for a partitioned one reads its partitions. */
record PartitionScans(StatementCatalog catalog, VariableFactory variables) {
  /** Partitions have their parent's columns in its order, and their rows stand in for its own. */
  Plan scan(TableSource table) {
    LongFunction<TableSource> partitions = variables.partitionsOf(table).orElse(null);
    List<Long> leaves = new ArrayList<>(0);
    if (partitions != null) {
      PartitionMap.of(oidOf(table), catalog).ifPresent(map -> collect(map, leaves));
    }
    if (partitions == null || leaves.isEmpty()) {
      return stored(table);
    }
    List<Plan> scans = Expressions.map(leaves, leaf -> stored(partitions.apply(leaf)));
    List<Variable> outputs = Expressions.concat(
        table.variables(), variables.demandedTableOid(table).stream().toList());
    return scans.size() == 1
        ? scans.get(0)
        : new Append(Expressions.map(scans, scan -> new Branch(scan, outputs)), outputs);
  }

  private Plan stored(TableSource table) {
    return variables
        .demandedTableOid(table)
        .<Plan>map(wanted -> new Compute(
            TableScan.of(table), List.of(new Output(wanted, Constant.of(Types.OID, oidOf(table))))))
        .orElseGet(() -> TableScan.of(table));
  }

  private long oidOf(TableSource table) {
    return catalog.reader().oidOf(table.table());
  }

  private void collect(PartitionMap map, List<Long> leaves) {
    for (long oid : map.partitions()) {
      PartitionMap.of(oid, catalog)
          .ifPresentOrElse(inner -> collect(inner, leaves), () -> leaves.add(oid));
    }
  }
}
