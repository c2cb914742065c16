package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.DeferredRules;
import dev.belfry.sql.executor.rules.ForeignKeyLink;
import dev.belfry.sql.executor.rules.RowFormula;
import dev.belfry.sql.executor.rules.Violations;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ConstraintSpec;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.RuleAction;
import java.util.List;
import java.util.Optional;

/** Adds, changes and drops one table's constraints. */
final class ConstraintDefinitions {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final RuleStore store;

  ConstraintDefinitions(DefinitionContext context, Table table) {
    this.context = context;
    this.transaction = context.transaction();
    this.store = new RuleStore(transaction, table);
  }

  void add(ConstraintSpec spec, boolean isNewTable) {
    if (spec instanceof ConstraintSpec.Key key) {
      new KeyDefinitions(context, store).add(key);
    } else if (spec instanceof ConstraintSpec.References key) {
      new ForeignKeyDefinitions(context, store).add(key, isNewTable);
    } else if (spec instanceof ConstraintSpec.Check check) {
      RuleExpressions expressions = RuleExpressions.onRow(context, store.table());
      StoredExpression condition =
          expressions.stored(expressions.condition(check.condition(), "CHECK"));
      List<String> named =
          condition.columns().size() == 1 ? store.namesOf(condition.columns()) : List.of();
      checkRows(store.add(
          store.nameFor(check.name(), named, "check"),
          new RuleDefinition.Check(condition, check.isValid() || isNewTable)));
    } else {
      addNotNull((ConstraintSpec.NotNull) spec);
    }
  }

  void drop(RuleAction.DropConstraint drop) {
    String name = drop.name();
    TableRule rule = store.constraint(name).orElse(null);
    Column<?> notNull = notNullNamed(name).orElse(null);
    if (isKey(name)) {
      new KeyDefinitions(context, store).drop(store.index(name).orElseThrow(), drop.cascade());
    } else if (rule != null || notNull != null) {
      if (rule != null && rule.definition() instanceof RuleDefinition.ForeignKey key) {
        DeferredRules.checkNoneOf(
            transaction.findTable(key.parentOid()).orElseThrow(), transaction);
      }
      Optional.ofNullable(rule).ifPresent(store::drop);
      Optional.ofNullable(notNull)
          .ifPresent(
              column -> transaction.alterColumn(store.table(), column.name(), column.nullable()));
    } else if (drop.ifExists()) {
      context.frame().notice(Notice.of(unknown(name).getMessage() + ", so nothing is done"));
    } else {
      throw unknown(name);
    }
  }

  void validate(String name) {
    TableRule rule = store.constraint(name).orElse(null);
    RuleDefinition valid;
    if (rule != null && rule.definition() instanceof RuleDefinition.Check check) {
      valid = new RuleDefinition.Check(check.condition(), true);
    } else if (rule != null && rule.definition() instanceof RuleDefinition.ForeignKey key) {
      valid = key.with(key.deferral(), true, key.inChild(), key.inParent());
    } else if (notNullNamed(name).isPresent()) {
      return;
    } else {
      throw unsuited(name, "validated");
    }
    if (!valid.equals(rule.definition())) {
      store.replace(rule, valid);
      checkRows(store.constraint(name).orElseThrow());
    }
  }

  void defer(String name, Deferral deferral) {
    TableRule rule = store.constraint(name).orElse(null);
    if (rule == null || !(rule.definition() instanceof RuleDefinition.ForeignKey key)) {
      throw unsuited(name, "made deferrable or not");
    } else if (Inheritance.originalOf(transaction, rule.oid()).isPresent()) {
      throw SqlError.WRONG_STATE.because(
          "constraint " + quote(name) + " changes only with that of the parent");
    }
    store.replace(rule, key.with(deferral, key.isValid(), key.inChild(), key.inParent()));
  }

  void rename(String name, String newName) {
    if (!exists(name)) {
      throw unknown(name);
    }
    store.checkFree(newName);
    TableRule rule = store.constraint(name).orElse(null);
    if (isKey(name)) {
      transaction.rename(store.index(name).orElseThrow(), newName);
    } else if (rule != null) {
      transaction.replace(rule.oid(), rule.definition().named(store.tableOid, newName));
    } else {
      store.add(
          newName,
          new RuleDefinition.NotNull(
              store.numberOf(notNullNamed(name).orElseThrow().name())));
    }
  }

  /** Fails unless the rows that exist pass a constraint that is taken for valid. */
  void checkRows(TableRule rule) {
    Frame frame = context.frame();
    if (rule.definition() instanceof RuleDefinition.ForeignKey key && key.isValid()) {
      ForeignKeyLink.of(rule, frame).validate(frame);
    } else if (rule.definition() instanceof RuleDefinition.Check check && check.isValid()) {
      Table table = store.table();
      RowFormula condition =
          new RuleExpressions(context, table).compileCondition(check.condition());
      transaction.unchecked().scanNewest(Scan.of(table)).forEach(row -> {
        if (Boolean.FALSE.equals(condition.evaluate(null, row, frame))) {
          String message = "some row of relation %s violates check constraint %s"
              .formatted(quote(table.name()), quote(rule.name()));
          throw Violations.of(SqlError.CHECK_VIOLATION, message, table, rule.name());
        }
        frame.checkStatement();
      });
    }
  }

  private void addNotNull(ConstraintSpec.NotNull spec) {
    Column<?> column = store.table().column(spec.column());
    if (column.isNullable()) {
      transaction.alterColumn(store.table(), column.name(), column.notNull());
    }
    if (spec.name() != null && givenName(column).isEmpty()) {
      store.add(
          store.nameFor(spec.name(), List.of(), ""),
          new RuleDefinition.NotNull(store.numberOf(column.name())));
    }
  }

  private Optional<Column<?>> notNullNamed(String name) {
    Table table = store.table();
    return table.columns().stream()
        .filter(column -> !column.isNullable()
            && givenName(column)
                .orElseGet(() -> RuleStore.nameOf(table.name(), List.of(column.name()), "not_null"))
                .equals(name))
        .findAny();
  }

  private Optional<String> givenName(Column<?> column) {
    RuleDefinition notNull = new RuleDefinition.NotNull(store.numberOf(column.name()));
    return store.all().stream()
        .filter(rule -> rule.definition().equals(notNull))
        .map(TableRule::name)
        .findAny();
  }

  private boolean isKey(String name) {
    return store.isPrimaryKey(name)
        || store
            .constraint(name)
            .filter(rule -> rule.definition() instanceof RuleDefinition.Key)
            .isPresent();
  }

  private boolean exists(String name) {
    return isKey(name)
        || store.constraint(name).isPresent()
        || notNullNamed(name).isPresent();
  }

  private BelfryException unsuited(String name, String change) {
    return exists(name)
        ? SqlError.WRONG_OBJECT_TYPE.because(
            "constraint " + quote(name) + " is of a kind that cannot be " + change)
        : unknown(name);
  }

  private BelfryException unknown(String name) {
    return SqlError.UNKNOWN_OBJECT.because(
        "table " + quote(store.table().name()) + " has no constraint " + quote(name));
  }
}
