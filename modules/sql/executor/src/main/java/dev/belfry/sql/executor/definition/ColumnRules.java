package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ValueSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Has a table's rules follow what becomes of its columns. */
final class ColumnRules {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final RuleStore store;

  ColumnRules(DefinitionContext context, Table table) {
    this.context = context;
    this.transaction = context.transaction();
    this.store = new RuleStore(transaction, table);
  }

  /**
   * Drops a column with the constraints and indexes that read it. Whatever else does needs CASCADE.
   *
   * @param dropGenerated drops a generated column that reads it
   */
  void drop(String name, boolean cascade, Consumer<String> dropGenerated) {
    int number = store.numberOf(name);
    String dropped = "column " + quote(name);
    for (TableRule key : referringTo(number)) {
      if (key.tableOid() != store.tableOid || !key.definition().columns().contains(number)) {
        TableRules.cascadeTo(key, dropped, cascade, context);
      }
      store.drop(key);
    }
    for (TableRule rule : reading(number)) {
      RuleDefinition definition = rule.definition();
      if (transaction.findObject(rule.oid()).isEmpty()) {
        continue; // it has gone with an earlier one
      } else if (definition instanceof RuleDefinition.Trigger
          || (definition instanceof RuleDefinition.Computation one
              && one.source() != ValueSource.INDEXED)) {
        TableRules.cascadeTo(rule, dropped, cascade, context);
      }
      dropRule(rule, cascade, dropGenerated);
    }
    Column<?> column = store.table().findColumn(name).orElse(null);
    if (column == null) {
      return; // a hidden one, which has gone with its last index
    }
    for (Index index : transaction.indexes(store.table())) {
      if (index.included().contains(column) && store.constraint(index.name()).isPresent()) {
        new KeyDefinitions(context, store).drop(index, cascade);
      }
    }
    store.computation(column).ifPresent(store::drop);
    new DomainColumns(context, store.table()).forget(number);
    transaction.dropColumn(store.table(), name);
    new HiddenColumns(context, store).dropUnused();
  }

  /** Drops a rule with what cannot be without it: a generated or hidden column, or an index. */
  void dropRule(TableRule rule, boolean cascade, Consumer<String> dropGenerated) {
    RuleDefinition definition = rule.definition();
    if (definition instanceof RuleDefinition.Computation one
        && one.source() != ValueSource.DEFAULT) {
      String column = store.namesOf(List.of(one.column())).get(0);
      if (one.source() == ValueSource.INDEXED) {
        drop(column, cascade, dropGenerated);
      } else {
        dropGenerated.accept(column);
      }
    } else if (definition instanceof RuleDefinition.OfDomain declared) {
      dropGenerated.accept(store.namesOf(List.of(declared.column())).get(0));
    } else if (definition instanceof RuleDefinition.Key
        || definition instanceof RuleDefinition.IndexMethod) {
      String index = definition instanceof RuleDefinition.Key
          ? rule.name()
          : transaction.findObject(rule.tableOid()).orElseThrow().name();
      new KeyDefinitions(context, store).drop(store.index(index).orElseThrow(), cascade);
    } else {
      store.drop(rule);
    }
  }

  /** Follows the renaming of a column. */
  void renamed(String oldName, String name) {
    for (TableRule rule : reading(store.numberOf(name))) {
      rebind(rule, column -> column.equals(name) ? oldName : column);
    }
  }

  /** Comes before a change of a column's type. */
  void checkRetypable(String name) {
    for (TableRule rule : reading(store.numberOf(name))) {
      if (rule.definition() instanceof RuleDefinition.Trigger
          || (rule.definition() instanceof RuleDefinition.Computation one
              && one.source() != ValueSource.INDEXED)) {
        throw SqlError.NOT_SUPPORTED.because("the type of column " + quote(name)
            + " cannot change while a trigger or a generated column reads it");
      }
    }
  }

  /** Follows a change of a column's type. */
  void retyped(String name) {
    Column<?> column = store.table().column(name);
    reading(store.numberOf(name)).forEach(rule -> rebind(rule, UnaryOperator.identity()));
    store.computation(column).map(TableRule::definition).ifPresent(definition -> {
      StoredExpression value = definition.expressions().get(0);
      if (store.isGenerated(store.numberOf(name))) {
        new ColumnExpressions(context, store.table()).fill(column, value);
      } else {
        var unused = new RuleExpressions(context, store.table())
            .compile(column, value); // fails unless it still suits
      }
    });
    valuesChanged(name);
  }

  /** Computes and checks again all that reads a column. */
  void valuesChanged(String name) {
    int number = store.numberOf(name);
    for (TableRule rule : Expressions.concat(reading(number), referringTo(number))) {
      if (rule.definition() instanceof RuleDefinition.Computation hidden) {
        HiddenColumns columns = new HiddenColumns(context, store);
        boolean awaitsGuard = reading(number).stream()
            .anyMatch(other -> other.definition() instanceof RuleDefinition.Computation flag
                && flag.column() == hidden.guard());
        if (!awaitsGuard) {
          columns.fill(hidden);
          valuesChanged(store.namesOf(List.of(hidden.column())).get(0));
        }
      } else if (rule.definition() instanceof RuleDefinition.ForeignKey
          || rule.definition() instanceof RuleDefinition.Check) {
        new ConstraintDefinitions(context, store.table()).checkRows(rule);
      }
    }
  }

  private void rebind(TableRule rule, UnaryOperator<String> writtenName) {
    Table table = store.table();
    List<String> rows = rule.definition() instanceof RuleDefinition.Trigger
        ? List.of("old", "new")
        : List.of(table.name());
    if (!rule.definition().expressions().isEmpty()) {
      store.replace(
          rule,
          rule.definition()
              .map(new RuleExpressions(context, table).reading(rows, writtenName)::rebound));
    }
  }

  /** Those of the table and of its indexes. */
  private List<TableRule> reading(int number) {
    List<TableRule> rules = new ArrayList<>(store.all());
    transaction.indexes(store.table()).stream()
        .skip(1)
        .forEach(index -> rules.addAll(TableRule.of(store.oidOf(index), transaction)));
    return rules.stream()
        .filter(rule -> rule.definition().columns().contains(number))
        .toList();
  }

  private List<TableRule> referringTo(int number) {
    return TableRule.referringTo(store.tableOid, transaction).stream()
        .filter(rule ->
            ((RuleDefinition.ForeignKey) rule.definition()).parentColumns().contains(number))
        .toList();
  }
}
