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
import java.util.stream.Stream;

/** Spells out the scan of a table, which for a partitioned one reads its partitions. */
record PartitionScans(StatementCatalog catalog, VariableFactory variables) {
  /** Partitions have their parent's columns in its order, and their rows stand in for its own. */
  Plan scan(TableSource table) {
    long oid = catalog.reader().oidOf(table.table());
    List<Long> leaves = new ArrayList<>();
    PartitionMap.of(oid, catalog).ifPresent(map -> collect(map, leaves));
    if (leaves.isEmpty()) {
      return stored(table, oid);
    }
    return new Append(
        Expressions.map(leaves, leaf -> {
          TableSource partition = variables.table(table.alias(), catalog.table(leaf, false), catalog);
          variables.demandedTableOid(table).ifPresent(wanted -> variables.demandTableOid(partition));
          return new Branch(stored(partition, leaf), shown(partition));
        }),
        shown(table));
  }

  private Plan stored(TableSource table, long oid) {
    return variables
        .demandedTableOid(table)
        .<Plan>map(wanted -> new Compute(TableScan.of(table), List.of(new Output(wanted, Constant.of(Types.OID, oid)))))
        .orElseGet(() -> TableScan.of(table));
  }

  private void collect(PartitionMap map, List<Long> leaves) {
    for (long oid : map.partitions()) {
      PartitionMap.of(oid, catalog).ifPresentOrElse(inner -> collect(inner, leaves), () -> leaves.add(oid));
    }
  }

  private List<Variable> shown(TableSource table) {
    return Expressions.concat(
        table.columns(), Stream.concat(Stream.of(table.row()), variables.demandedTableOid(table).stream()).toList());
  }
}
