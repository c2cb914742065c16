package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ConstraintSpec;
import java.util.List;
import java.util.Set;

/** Adds and drops a table's primary key and UNIQUE constraints. */
final class KeyDefinitions {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final RuleStore store;

  KeyDefinitions(DefinitionContext context, RuleStore store) {
    this.context = context;
    this.transaction = context.transaction();
    this.store = store;
  }

  void add(ConstraintSpec.Key key) {
    if (key.name() != null) {
      store.checkFree(key.name());
    }
    if (key.isPrimary() && hasPrimaryKey()) {
      throw SqlError.BAD_DEFINITION.because(
          "table " + quote(store.table().name()) + " already has a primary key");
    }
    if (key.index() != null) {
      adopt(key.index(), key);
    } else if (key.isPrimary() && !key.deferral().isDeferrable()) {
      Table keyed = transaction.addPrimaryKey(store.table(), columnsOf(store.table(), key));
      String name = key.name() == null ? usualPrimaryName(keyed) : key.name();
      if (!name.equals(keyed.primaryIndex().name())) {
        transaction.rename(keyed.primaryIndex(), name);
      }
    } else {
      addIndexed(key);
    }
  }

  static List<Column<?>> columnsOf(Table table, ConstraintSpec.Key key) {
    if (Set.copyOf(key.columns()).size() < key.columns().size()) {
      throw SqlError.DUPLICATE_COLUMN.because(
          "a key of table " + quote(table.name()) + " has a column twice");
    }
    DefinitionContext.columnsOf(table, key.included());
    return DefinitionContext.columnsOf(table, key.columns());
  }

  /** Drops the constraint that has an index, with that. */
  void drop(Index index, boolean cascade) {
    List<TableRule> resting =
        TableRule.among(transaction.dependants(store.oidOf(index)), transaction).toList();
    for (TableRule rule : resting) {
      if (rule.definition() instanceof RuleDefinition.ForeignKey) {
        TableRules.cascadeTo(rule, "constraint " + quote(index.name()), cascade, context);
      }
      store.drop(rule);
    }
    if (index.isPrimary()) {
      transaction.dropPrimaryKey(store.table());
    } else {
      transaction.drop(index);
    }
  }

  private boolean hasPrimaryKey() {
    return !store.table().primaryKey().isEmpty()
        || store.all().stream()
            .anyMatch(
                rule -> rule.definition() instanceof RuleDefinition.Key key && key.isPrimary());
  }

  private void addIndexed(ConstraintSpec.Key key) {
    for (Column<?> column :
        key.isPrimary() ? columnsOf(store.table(), key) : List.<Column<?>>of()) {
      transaction.alterColumn(store.table(), column.name(), column.notNull());
    }
    Table table = store.table();
    String name = key.name() != null
        ? key.name()
        : key.isPrimary()
            ? usualPrimaryName(table)
            : context.freeName(table, Expressions.concat(key.columns(), key.included()), "key");
    if (table.primaryKey().isEmpty()
        && name.equals(table.primaryIndex().name())) { // which SQL does not show
      transaction.rename(table.primaryIndex(), context.freeName(table, List.of("rows"), "idx"));
    }
    Index.Builder builder = Index.builder(name, table);
    columnsOf(table, key).forEach(column -> builder.key(column.asc()));
    DefinitionContext.columnsOf(table, key.included()).forEach(builder::include);
    if (key.nullsNotDistinct()) {
      builder.nullsEqual();
    }
    Index index = builder.build();
    transaction.create(builder.unique().build());
    if (key.deferral().isDeferrable()) { // the unique one has shown that there are no duplicates
      transaction.drop(index);
      transaction.create(index);
    }
    note(index, key);
  }

  private String usualPrimaryName(Table table) {
    String usual = RuleStore.nameOf(table.name(), List.of(), "pkey");
    return usual.equals(table.primaryIndex().name())
        ? usual
        : context.freeName(table, List.of(), "pkey");
  }

  private void adopt(String name, ConstraintSpec.Key key) {
    Index index = store
        .index(name)
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("the table has no index " + quote(name)));
    if (store.isPrimaryKey(name) || store.constraint(name).isPresent()) {
      throw SqlError.WRONG_STATE.because(
          "index " + quote(name) + " already belongs to a constraint");
    }
    if (!index.isUnique()
        || index.isPartial()
        || index.keys().stream()
            .anyMatch(one -> one.column().isHidden() || !one.equals(one.column().asc()))) {
      throw SqlError.WRONG_OBJECT_TYPE.because("index " + quote(name)
          + " cannot serve a key: it must be unique, whole, and of plain ascending columns");
    }
    String wanted = requireNonNullElse(key.name(), name);
    if (key.isPrimary() || key.deferral().isDeferrable()) {
      transaction.drop(index);
      add(new ConstraintSpec.Key(
          wanted,
          key.isPrimary(),
          keysOf(index),
          Expressions.map(index.included(), Column::name),
          index.areNullsEqual(),
          null,
          key.deferral()));
      return;
    }
    note(index, key);
    if (!wanted.equals(name)) {
      transaction.rename(index, wanted);
    }
  }

  private void note(Index index, ConstraintSpec.Key key) {
    long oid = store.oidOf(index);
    store.add(
        Long.toString(oid),
        new RuleDefinition.Key(
            oid, store.numbersOf(keysOf(index)), key.isPrimary(), key.deferral()));
  }

  static List<String> keysOf(Index index) {
    return Expressions.map(index.keys(), key -> key.column().name());
  }
}
