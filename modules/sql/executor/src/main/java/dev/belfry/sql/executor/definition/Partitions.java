package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.PartitionSyntax;
import dev.belfry.sql.syntax.PartitionSyntax.Strategy;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Partitions tables, and keeps the partitions like their parents. */
final class Partitions {
  private static final int MAX_DEPTH = 32;

  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final Relations relations;

  Partitions(DefinitionContext context) {
    this.context = context;
    this.transaction = context.transaction();
    this.relations = new Relations(context);
  }

  /** Makes a new table partitioned. */
  void partition(Table table, PartitionSyntax.Key key) {
    RuleStore store = new RuleStore(transaction, table);
    Partitioning partitioning = new Partitioning(key.strategy(), store.numbersOf(key.columns()));
    if (key.strategy() == Strategy.LIST && key.columns().size() > 1) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "a table is partitioned by a list of one column");
    }
    for (Column<?> column : partitioning.keyOf(table)) {
      var unused = column.asc(); // fails unless it has an order
      if (store.isGenerated(store.numberOf(column.name()))) {
        throw SqlError.BAD_OBJECT_DEFINITION.because(
            "a generated column cannot be a partition key");
      } else if (key.strategy() == Strategy.HASH && !PartitionMap.canHash(column)) {
        throw SqlError.NOT_SUPPORTED.because(
            "partitioning by a hash of type " + column.typeName() + " is not supported");
      }
    }
    transaction.create(partitioning.asPartOf(store.tableOid));
    propagate(store.tableOid);
  }

  /** Holds a table that is to get a partition. */
  Table parent(Table table) {
    Table held = transaction.lockForDefining(table);
    var unused = partitioningOf(held);
    return held;
  }

  void attach(Table parent, Table given, PartitionSyntax.Bound written) {
    Partitioning partitioning = partitioningOf(parent);
    Table partition = transaction.lockForDefining(given);
    long parentOid = transaction.oidOf(parent);
    long oid = transaction.oidOf(partition);
    checkMayJoin(parent, partition);
    PartitionBound bound = new PartitionBounds(
            context, partitioning.strategy(), partitioning.keyOf(parent))
        .of(written, oid, parentOid);
    transaction.create(bound.asPart());
    StatementCatalog catalog = context.catalog().anew();
    long fallback = PartitionMap.of(parentOid, catalog).orElseThrow().defaultPartition();
    checkRows(oid, catalog);
    if (fallback != PartitionMap.NONE && fallback != oid) {
      checkRows(fallback, catalog);
    }
    new RuleCopier(context, parent, partition).inherit();
    propagate(oid);
  }

  void detach(Table parent, Table given) {
    var unused = partitioningOf(parent);
    Table partition = transaction.lockForDefining(given);
    long oid = transaction.oidOf(partition);
    if (parentOf(oid) != transaction.oidOf(parent)) {
      throw SqlError.UNKNOWN_TABLE.because(
          quote(partition.name()) + " is no partition of " + quote(parent.name()));
    }
    relations.part(PartitionBound.KIND, oid).ifPresent(part -> transaction.dropObject(part.oid()));
    new RuleCopier(context, parent, partition).disinherit();
    for (Column<?> column : partition.columns()) {
      if (column.isIdentity()
          && transaction
                  .sequence(transaction.sequenceOf(partition, column).orElseThrow())
                  .tableOid()
              != oid) {
        transaction.alterColumn(partition, column.name(), column.withoutDefault());
      }
    }
  }

  void attachIndex(CatalogObject original, CatalogObject copy) {
    RuleStore parent = new RuleStore(transaction, relations.table(original.oid()));
    RuleStore partition =
        new RuleStore(transaction, transaction.lockForDefining(relations.table(copy.oid())));
    if (parentOf(partition.tableOid) != parent.tableOid) {
      throw SqlError.WRONG_STATE.because(quote(copy.name()) + " is no index of a partition of "
          + quote(parent.table().name()));
    } else if (!new IndexCopier(context, parent, partition)
        .matches(relations.index(original), relations.index(copy))) {
      throw SqlError.BAD_OBJECT_DEFINITION.because("the two indexes are not defined alike");
    }
    Inheritance.tie(transaction, copy.oid(), original.oid());
  }

  /** Follows any change to a table's indexes, constraints or triggers. */
  void propagate(long tableOid) {
    for (long oid : Partitioning.treeOf(transaction, tableOid)) {
      if (oid != tableOid) {
        new RuleCopier(
                context,
                relations.table(parentOf(oid)),
                transaction.lockForDefining(relations.table(oid)))
            .inherit();
      }
      Partitioning.of(transaction, oid)
          .ifPresent(partitioning -> checkKeys(relations.table(oid), partitioning));
    }
  }

  /** Follows a change that was only for a partitioned table itself. */
  void checkKeys(long tableOid) {
    Partitioning.of(transaction, tableOid)
        .ifPresent(partitioning -> checkKeys(relations.table(tableOid), partitioning));
  }

  /** The OIDs of the indexes and rules that a table has inherited. */
  List<Long> inheritedBy(long tableOid) {
    if (parentOf(tableOid) == PartitionMap.NONE) {
      return List.of();
    }
    RuleStore store = new RuleStore(transaction, relations.table(tableOid));
    return Stream.concat(
            IndexCopier.indexesOf(store).stream().map(store::oidOf),
            store.all().stream().map(TableRule::oid))
        .filter(oid -> Inheritance.originalOf(transaction, oid).isPresent())
        .toList();
  }

  long parentOf(long tableOid) {
    return PartitionBound.of(transaction, tableOid)
        .map(PartitionBound::parentOid)
        .orElse(PartitionMap.NONE);
  }

  /** Each partition checks only its own rows, so equal keys must meet in one. */
  private void checkKeys(Table table, Partitioning partitioning) {
    RuleStore store = new RuleStore(transaction, table);
    for (Index index : IndexCopier.indexesOf(store)) {
      if ((index.isUnique() || store.constraint(index.name()).isPresent())
          && !Lists.transform(index.keys(), SortKey::column)
              .containsAll(partitioning.keyOf(table))) {
        throw SqlError.NOT_SUPPORTED.because("a unique key of partitioned table "
            + quote(table.name()) + " must have all the columns of its partition key");
      }
    }
    if (!TableRule.referringTo(store.tableOid, transaction).isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(
          "a foreign key that refers to a partitioned table is not supported");
    }
  }

  private Partitioning partitioningOf(Table table) {
    return Partitioning.of(transaction, transaction.oidOf(table))
        .orElseThrow(() -> SqlError.BAD_OBJECT_DEFINITION.because(
            "table " + quote(table.name()) + " is not partitioned"));
  }

  private void checkMayJoin(Table parent, Table partition) {
    long oid = transaction.oidOf(partition);
    if (parentOf(oid) != PartitionMap.NONE
        || relations.part(ViewDefinition.MATERIALIZATION, oid).isPresent()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          quote(partition.name()) + " is a partition already, or a view");
    } else if (SearchPath.isTemporary(parent.schema())
        != SearchPath.isTemporary(partition.schema())) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "a table and its partitions are all temporary, or none is");
    }
    int depth = 0;
    for (long above = transaction.oidOf(parent);
        above != PartitionMap.NONE;
        above = parentOf(above)) {
      if (above == oid) {
        throw SqlError.DUPLICATE_TABLE.because("a table cannot be a partition of itself");
      } else if (++depth > MAX_DEPTH) {
        throw SqlError.LIMIT_EXCEEDED.because(
            "partitions nest at most " + MAX_DEPTH + " levels deep");
      }
    }
    for (Column<?> column : parent.columns()) {
      Column<?> own = partition.findColumn(column.name()).orElse(null);
      if (own == null
          || partition.columns().size() != parent.columns().size()
          || context.catalog().typeOf(own) != context.catalog().typeOf(column)
          || context.catalog().typeOf(own).modifierOf(own)
              != context.catalog().typeOf(column).modifierOf(column)
          || !traitsOf(partition, own).equals(traitsOf(parent, column))
          || (own.isNullable() && !column.isNullable())) {
        throw SqlError.TYPE_MISMATCH.because(
            "a partition needs just the columns of its parent, with their types, their generation and their NOT NULL");
      }
    }
    if (!Lists.transform(parent.columns(), Column::name)
        .equals(Lists.transform(partition.columns(), Column::name))) {
      throw SqlError.NOT_SUPPORTED.because(
          "a partition whose columns are in another order than its parent's is not supported");
    }
  }

  /** What the engine does not know of a column: whether it is generated, and its domain. */
  private List<?> traitsOf(Table table, Column<?> column) {
    RuleStore store = new RuleStore(transaction, table);
    int number = store.numberOf(column.name());
    return List.of(
        store.isGenerated(number),
        store.all().stream()
            .flatMap(rule ->
                rule.definition() instanceof RuleDefinition.OfDomain of && of.column() == number
                    ? Stream.of(of.typeOid())
                    : Stream.empty())
            .toList());
  }

  /** Fails unless every row below a partition belongs there. */
  private void checkRows(long partitionOid, StatementCatalog catalog) {
    Predicate<Row> belongs = PartitionMap.constraintOf(partitionOid, catalog);
    for (long oid : Partitioning.treeOf(transaction, partitionOid)) {
      Table table = transaction.lockForDefining(relations.table(oid));
      transaction.unchecked().scanNewest(Scan.of(table)).forEach(row -> {
        context.frame().checkStatement();
        if (!belongs.test(row)) {
          throw SqlError.CHECK_VIOLATION.because(
              "a row of " + quote(table.name()) + " would be outside that partition's bounds");
        }
      });
    }
  }
}
