package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.rules.ForeignKeyLink;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ConstraintSpec;
import dev.belfry.sql.syntax.ReferentialAction;
import dev.belfry.sql.syntax.TriggerState;
import java.util.List;
import java.util.Set;

/** Adds a table's foreign keys. */
record ForeignKeyDefinitions(DefinitionContext context, RuleStore store) {
  void add(ConstraintSpec.References spec, boolean isNewTable) {
    add(spec, context.table(spec.parent(), Privilege.REFERENCES), isNewTable);
  }

  void add(ConstraintSpec.References spec, Table parent, boolean isNewTable) {
    RuleStore parents = new RuleStore(context.transaction(), parent);
    if (Partitioning.of(context.transaction(), parents.tableOid).isPresent()) {
      throw SqlError.NOT_SUPPORTED.because(
          "a foreign key that refers to a partitioned table is not supported");
    } else if (isTemporary(parent) != isTemporary(store.table())) {
      throw SqlError.BAD_DEFINITION.because(
          "a foreign key cannot join a temporary table and a permanent one");
    }
    List<Integer> columns = store.numbersOf(spec.columns());
    List<String> referred =
        spec.parentColumns().isEmpty() ? primaryKeyOf(parents) : spec.parentColumns();
    List<Integer> parentColumns = parents.numbersOf(referred);
    Index index = uniqueIndexOn(referred, parents);
    if (referred.size() != columns.size()) {
      throw SqlError.BAD_FOREIGN_KEY.because(
          "a foreign key of %d columns refers to %d".formatted(columns.size(), referred.size()));
    }
    List<Integer> cleared = store.numbersOf(spec.cleared());
    if (!columns.containsAll(cleared)) {
      throw SqlError.BAD_COLUMN_REFERENCE.because(
          "ON DELETE SET names a column that is not in the foreign key");
    }
    if (columns.stream().anyMatch(store::isGenerated)
        && (sets(spec.onDelete())
            || sets(spec.onUpdate())
            || spec.onUpdate() == ReferentialAction.CASCADE)) {
      throw SqlError.SYNTAX.because("the action of a foreign key cannot change a generated column");
    }
    TableRule rule = store.add(
        store.nameFor(spec.name(), spec.columns(), "fkey"),
        new RuleDefinition.ForeignKey(
            columns,
            parents.tableOid,
            parentColumns,
            parents.oidOf(index),
            spec.matchesFull(),
            spec.onUpdate(),
            spec.onDelete(),
            cleared,
            spec.deferral(),
            spec.isValid() || isNewTable,
            TriggerState.ORIGIN,
            TriggerState.ORIGIN));
    ForeignKeyLink link = ForeignKeyLink.of(rule, context.frame());
    if (spec.isValid()) {
      link.validate(context.frame());
    }
  }

  private static List<String> primaryKeyOf(RuleStore parent) {
    Table table = parent.table();
    for (TableRule rule : parent.all()) {
      if (rule.definition() instanceof RuleDefinition.Key key && key.isPrimary()) {
        return parent.namesOf(key.columns());
      }
    }
    if (table.primaryKey().isEmpty()) {
      throw SqlError.UNKNOWN_OBJECT.because(
          "table " + quote(table.name()) + " has no primary key to refer to");
    }
    return Expressions.map(table.primaryKey(), Column::name);
  }

  private static Index uniqueIndexOn(List<String> columns, RuleStore parent) {
    List<Index> matching = parent.transaction.indexes(parent.table()).stream()
        .filter(index -> !index.isPartial()
            && index.keys().size() == columns.size()
            && Set.copyOf(columns).equals(Set.copyOf(KeyDefinitions.keysOf(index))))
        .filter(index -> Set.copyOf(columns).size() == columns.size())
        .toList();
    return matching.stream()
        .filter(Index::isUnique)
        .findFirst()
        .orElseThrow(() -> matching.stream()
                .anyMatch(index -> parent.constraint(index.name()).isPresent())
            ? SqlError.WRONG_STATE.because("a foreign key cannot refer to a deferrable key")
            : SqlError.BAD_FOREIGN_KEY.because("table %s has no unique key of just the columns %s"
                .formatted(quote(parent.table().name()), columns)));
  }

  private static boolean sets(ReferentialAction action) {
    return action == ReferentialAction.SET_NULL || action == ReferentialAction.SET_DEFAULT;
  }

  private static boolean isTemporary(Table table) {
    return SearchPath.isTemporary(table.schema());
  }
}
