package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.CallShape;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.RuleAction;
import dev.belfry.sql.syntax.TriggerState;
import dev.belfry.sql.syntax.TriggerStatement;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Runs the statements that define triggers. */
record TriggerDefinitions(DefinitionContext context) {
  /** Returns the command tag. */
  String run(TriggerStatement statement) {
    if (statement instanceof TriggerStatement.Create create) {
      create(create);
      return "CREATE TRIGGER";
    } else if (statement instanceof TriggerStatement.Rename rename) {
      RuleStore store = storeOf(rename.table());
      TableRule rule = trigger(store, rename.name());
      if (Inheritance.originalOf(store.transaction, rule.oid()).isPresent()) {
        throw SqlError.NOT_SUPPORTED.because(
            "trigger " + quote(rename.name()) + " is renamed only with that of the parent");
      }
      context
          .transaction()
          .replace(rule.oid(), rule.definition().named(store.tableOid, rename.newName()));
      propagate(store);
      return "ALTER TRIGGER";
    }
    drop((TriggerStatement.Drop) statement);
    return "DROP TRIGGER";
  }

  void enable(Table table, RuleAction.SwitchTriggers action) {
    RuleStore store = new RuleStore(context.transaction(), table);
    TriggerState state = action.state();
    if (action.foreignKeysToo() && !context.frame().actor().isSuperuser()) {
      throw SqlError.NOT_PERMITTED.because(
          "only an administrator may switch foreign keys; write USER instead of ALL");
    }
    for (TableRule rule :
        action.name() == null ? store.all() : List.of(trigger(store, action.name()))) {
      if (rule.definition() instanceof RuleDefinition.Trigger trigger) {
        store.replace(rule, trigger.with(trigger.updated(), trigger.condition(), state));
      } else if (rule.definition() instanceof RuleDefinition.ForeignKey key
          && action.foreignKeysToo()) {
        store.replace(rule, key.with(key.deferral(), key.isValid(), state, key.inParent()));
      }
    }
    for (TableRule rule : action.foreignKeysToo()
        ? TableRule.referringTo(store.tableOid, context.transaction())
        : List.<TableRule>of()) {
      RuleDefinition.ForeignKey key = (RuleDefinition.ForeignKey) rule.definition();
      store.replace(rule, key.with(key.deferral(), key.isValid(), key.inChild(), state));
    }
  }

  private void create(TriggerStatement.Create create) {
    Relations relations = new Relations(context);
    CatalogObject relation = create.orReplace()
        ? relations.relation(create.table())
        : relations.relation(create.table(), Privilege.TRIGGER);
    RuleStore store = storeOf(relation);
    if (relation.kind().equals(CatalogObject.VIEW)) {
      checkForView(create);
      context
          .transaction()
          .replace(
              relation.oid(),
              ViewDefinitions.moved(
                  relation, relation.schemaOid(), relation.name())); // for its plans to see
    } else if (create.timing() == TriggerTiming.INSTEAD_OF) {
      throw SqlError.WRONG_OBJECT_TYPE.because("only a view can have an INSTEAD OF trigger");
    }
    checkForm(create);
    if (create.isForRow()
        && (create.oldTable() != null || create.newTable() != null)
        && (Partitioning.of(store.transaction, store.tableOid).isPresent()
            || PartitionBound.of(store.transaction, store.tableOid).isPresent())) {
      throw SqlError.NOT_SUPPORTED.because(
          "with partitions, only a statement's trigger can have transition tables");
    }
    StoredExpression condition =
        create.condition() == null ? null : condition(create.condition(), create, store.table());
    Routine function = context
        .catalog()
        .routines()
        .function(create.function().schema(), create.function().name(), CallShape.of(List.of()));
    if (function.result() != Types.TRIGGER) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "function " + quote(function.name()) + " does not return type trigger");
    }
    if (Set.copyOf(create.columns()).size() < create.columns().size()) {
      throw SqlError.DUPLICATE_COLUMN.because("UPDATE OF has a column twice");
    }
    StoredRoutine stored = function.stored();
    if (stored != null) {
      context.catalog().requireExecute(stored);
    }
    RuleDefinition trigger = new RuleDefinition.Trigger(
        create.timing(),
        create.writes(),
        store.numbersOf(create.columns()),
        create.isForRow(),
        create.deferral() != null,
        requireNonNullElse(create.deferral(), Deferral.NOT_DEFERRABLE),
        create.oldTable(),
        create.newTable(),
        condition,
        stored == null ? 0 : stored.object().oid(),
        function.name(),
        create.arguments(),
        TriggerState.ORIGIN);
    TableRule old = find(store, create.name())
        .filter(rule -> create.orReplace()
            && !rule.isConstraint()
            && Inheritance.originalOf(store.transaction, rule.oid()).isEmpty())
        .orElse(null);
    if (old == null) {
      store.add(create.name(), trigger);
    } else {
      store.replace(old, trigger);
    }
    propagate(store);
  }

  private void propagate(RuleStore store) {
    if (context.transaction().findTable(store.tableOid).isPresent()) {
      new Partitions(context).propagate(store.tableOid);
    }
  }

  private static void checkForView(TriggerStatement.Create create) {
    boolean isInstead = create.timing() == TriggerTiming.INSTEAD_OF;
    if ((!isInstead && create.isForRow())
        || create.writes().contains(WriteKind.TRUNCATE)
        || create.oldTable() != null
        || create.newTable() != null) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "a view's trigger is INSTEAD OF or for a statement, is not for TRUNCATE, and has no transition table");
    } else if (isInstead != create.isForRow()
        || create.condition() != null
        || !create.columns().isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(
          "INSTEAD OF is FOR EACH ROW, and a view's trigger has no WHEN and no list of columns");
    }
  }

  private static void checkForm(TriggerStatement.Create create) {
    Set<WriteKind> writes = create.writes();
    if (create.isForRow() && writes.contains(WriteKind.TRUNCATE)) {
      throw SqlError.NOT_SUPPORTED.because("a trigger of TRUNCATE cannot be FOR EACH ROW");
    } else if (create.oldTable() == null && create.newTable() == null) {
      return;
    } else if (create.timing() != TriggerTiming.AFTER) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "only an AFTER trigger can have transition tables");
    } else if (writes.size() > 1
        || writes.contains(WriteKind.TRUNCATE)
        || !create.columns().isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(
          "a trigger with transition tables is for just one of INSERT, DELETE and UPDATE of any column");
    }
    checkVersions(create.oldTable() != null, create.newTable() != null, writes);
    if (Objects.equals(create.oldTable(), create.newTable())) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "the two transition tables need different names");
    }
  }

  private StoredExpression condition(
      Expression written, TriggerStatement.Create create, Table table) {
    RuleExpressions expressions = new RuleExpressions(context, table)
        .reading(List.of("old", "new"), UnaryOperator.identity());
    BoundExpression bound = expressions.condition(written, "WHEN");
    if (!create.isForRow() && Expressions.readsRow(bound)) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "the condition of a statement's trigger has no row to read");
    }
    checkVersions(
        expressions.reads(bound, 0, any -> true),
        expressions.reads(bound, 1, any -> true),
        create.writes());
    RuleStore store = new RuleStore(context.transaction(), table);
    if (create.timing() == TriggerTiming.BEFORE
        && expressions.reads(bound, 1, position -> store.isGenerated(table.number(position)))) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "the new row has no generated columns yet when a BEFORE trigger's condition is tested");
    }
    return expressions.stored(bound);
  }

  private static void checkVersions(boolean needsOld, boolean needsNew, Set<WriteKind> writes) {
    if ((needsOld && writes.contains(WriteKind.INSERT))
        || (needsNew && writes.contains(WriteKind.DELETE))) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "an INSERT has no old row, and a DELETE no new one");
    }
  }

  private void drop(TriggerStatement.Drop drop) {
    try {
      RuleStore store = storeOf(drop.table());
      TableRule trigger = trigger(store, drop.name());
      if (Inheritance.originalOf(store.transaction, trigger.oid()).isPresent()) {
        throw SqlError.DEPENDENT_OBJECTS.because(
            "trigger " + quote(drop.name()) + " goes only with that of the parent");
      }
      store.drop(trigger);
      propagate(store);
    } catch (BelfryException e) {
      if (!drop.ifExists()
          || !Set.of(
                  SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_OBJECT, SqlError.UNKNOWN_SCHEMA.code())
              .contains(e.code())) {
        throw e;
      }
      context.frame().notice(Notice.of(e.getMessage() + ", so nothing is done"));
    }
  }

  private RuleStore storeOf(QualifiedName table) {
    return storeOf(new Relations(context).relation(table));
  }

  private RuleStore storeOf(CatalogObject relation) {
    return relation.kind().equals(CatalogObject.VIEW)
        ? new RuleStore(context.transaction(), relation.oid())
        : new RuleStore(context.transaction(), new Relations(context).table(relation));
  }

  private static Optional<TableRule> find(RuleStore store, String name) {
    return store.all().stream()
        .filter(rule ->
            rule.definition() instanceof RuleDefinition.Trigger && rule.name().equals(name))
        .findAny();
  }

  private static TableRule trigger(RuleStore store, String name) {
    return find(store, name)
        .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because(
            "there is no trigger " + quote(name) + " on that table"));
  }
}
