package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ConstraintSpec;
import dev.belfry.sql.syntax.ObjectAction;
import dev.belfry.sql.syntax.RuleAction;
import dev.belfry.sql.syntax.TableAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the columns of a partitioned table and those of its partitions the same. */
record PartitionedColumns(DefinitionContext context, Table table) {
  /** The partitions that must take an action of the table too. Fails if the tree cannot take it. */
  List<Long> reachedBy(TableAction action, boolean only) {
    WriteTransaction transaction = context.transaction();
    long oid = transaction.oidOf(table);
    List<Long> tree = Partitioning.treeOf(transaction, oid);
    List<Long> below = tree.subList(1, tree.size());
    boolean reshapes = action instanceof ObjectAction.DropColumn
        || action instanceof ObjectAction.RenameColumn
        || action instanceof ObjectAction.Retype
        || (action instanceof ObjectAction.Add add && !add.elements().columns().isEmpty());
    PartitionBound.of(transaction, oid)
        .ifPresent(bound -> checkAsPartition(action, reshapes, bound));
    if (action instanceof ObjectAction.DropColumn || action instanceof ObjectAction.Retype) {
      tree.forEach(member -> checkNotInKey(member, ((ObjectAction.OnColumn) action).column()));
    }
    if (below.isEmpty()) {
      return below;
    } else if (numbersRows(action)) {
      throw SqlError.NOT_SUPPORTED.because(
          "adding or dropping a serial or an identity is not supported once a table has partitions");
    } else if (only && added(action) instanceof ConstraintSpec.References) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "a partitioned table's foreign key holds for its partitions, so ONLY cannot be said");
    } else if (only && (reshapes || constrainsRows(action))) {
      throw SqlError.BAD_DEFINITION.because(
          "the partitions must change too, so ONLY cannot be said");
    }
    boolean descends = reshapes
        || action instanceof ObjectAction.SetNullable
        || action instanceof RuleAction.SetDefault
        || action instanceof RuleAction.SetExpression
        || added(action) instanceof ConstraintSpec.NotNull;
    return descends && !only ? below : List.of();
  }

  private void checkAsPartition(TableAction action, boolean reshapes, PartitionBound bound) {
    if (reshapes) {
      throw (action instanceof ObjectAction.Add
              ? SqlError.WRONG_OBJECT_TYPE
              : SqlError.BAD_DEFINITION)
          .because(
              "the columns of partition " + quote(table.name()) + " change only with its parent's");
    } else if (action instanceof ObjectAction.SetNullable set
        && set.isNullable()
        && !new Relations(context).table(bound.parentOid()).column(set.column()).isNullable()) {
      throw SqlError.BAD_DEFINITION.because(
          "column " + quote(set.column()) + " is NOT NULL in the parent");
    }
  }

  private void checkNotInKey(long oid, String column) {
    Table member = new Relations(context).table(oid);
    if (Partitioning.of(context.transaction(), oid).stream()
        .flatMap(partitioning -> partitioning.keyOf(member).stream())
        .anyMatch(key -> key.name().equals(column))) {
      throw SqlError.BAD_DEFINITION.because(
          "column " + quote(column) + " is in the partition key of " + quote(member.name()));
    }
  }

  private static @Nullable ConstraintSpec added(TableAction action) {
    return action instanceof RuleAction.AddConstraint add ? add.constraint() : null;
  }

  private boolean constrainsRows(TableAction action) {
    return added(action) instanceof ConstraintSpec.Check
        || (action instanceof ObjectAction.SetNullable set
            && !set.isNullable()
            && table.column(set.column()).isNullable());
  }

  private static boolean numbersRows(TableAction action) {
    return action instanceof ObjectAction.AddIdentity
        || action instanceof ObjectAction.DropIdentity
        || (action instanceof ObjectAction.Add add
            && add.elements().columns().stream()
                .anyMatch(column -> column.serial() || column.identity() != null));
  }
}
