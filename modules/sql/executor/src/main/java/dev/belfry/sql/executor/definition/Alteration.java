package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.executor.rules.DeferredRules;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ObjectAction;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.RuleAction;
import dev.belfry.sql.syntax.StorageOptions;
import dev.belfry.sql.syntax.TableAction;
import dev.belfry.sql.syntax.TableElements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs ALTER of a relation or a schema. */
final class Alteration {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final Relations relations;
  private final ObjectStatement.Alter statement;

  /** The constraints of added columns, which may name columns that the statement adds later. */
  private final List<Runnable> added = new ArrayList<>();

  Alteration(DefinitionContext context, ObjectStatement.Alter statement) {
    this.context = context;
    this.transaction = context.transaction();
    this.relations = new Relations(context);
    this.statement = statement;
  }

  void run() {
    ObjectKind written = statement.kind();
    // Like PostgreSQL, ALTER TABLE takes any relation, and ALTER INDEX reports a missing one so.
    ObjectKind sought = written == ObjectKind.INDEX ? ObjectKind.TABLE : written;
    CatalogObject object =
        relations.find(sought, statement.name(), statement.ifExists()).orElse(null);
    if (object == null) {
      return;
    } else if (written != ObjectKind.TABLE
        && !(written == ObjectKind.INDEX
            && statement.actions().get(0) instanceof ObjectAction.Rename)) {
      relations.checkKind(object, written);
    }
    ObjectKind kind = relations.kindOf(object);
    List<TableAction> actions = new ArrayList<>(statement.actions());
    actions.sort(Comparator.comparingInt(Alteration::turnOf));
    checkConversions(object, actions);
    Partitions partitions = new Partitions(context);
    List<Long> inherited = partitions.inheritedBy(object.oid());
    for (TableAction action : actions) {
      if (!(action instanceof ObjectAction.Add)) {
        completeAdded();
      }
      make(kind, object.oid(), action);
    }
    completeAdded();
    if (actions.stream()
        .anyMatch(action -> turnOf(action) < 2 || action instanceof ObjectAction.RenameColumn)) {
      new ViewDefinitions(context)
          .checkStillHold(object.oid(), actions.stream().anyMatch(Alteration::cascades));
    }
    if (!partitions.inheritedBy(object.oid()).containsAll(inherited)) {
      throw SqlError.BAD_DEFINITION.because("a partition cannot drop what it has from its parent");
    } else if (statement.only()) {
      partitions.checkKeys(object.oid());
    } else {
      partitions.propagate(object.oid());
    }
  }

  /** Each USING is meant for the row as it was, but columns are converted one after the other. */
  private void checkConversions(CatalogObject object, List<TableAction> actions) {
    Set<String> changed = new HashSet<>();
    for (TableAction action : actions) {
      if (action instanceof ObjectAction.Retype retype && !changed.isEmpty()) {
        Column<?> column = context.types().column(retype.column(), retype.type());
        BoundExpression value = context
            .binder()
            .conversion(relations.table(object), column, retype.using())
            .value();
        if (Expressions.variablesOf(value).stream()
            .anyMatch(read -> changed.contains(read.name()))) {
          throw SqlError.NOT_SUPPORTED.because(
              "a USING that reads a column which the statement drops or has converted is not supported; use two statements");
        }
      }
      if (action instanceof ObjectAction.Retype || action instanceof ObjectAction.DropColumn) {
        changed.add(((ObjectAction.OnColumn) action).column());
      }
    }
  }

  private void completeAdded() {
    added.forEach(Runnable::run);
    added.clear();
  }

  /** Whatever their order, a statement's drops come first, then its columns, then the rest. */
  private static int turnOf(TableAction action) {
    if (action instanceof ObjectAction.DropColumn
        || action instanceof RuleAction.DropConstraint
        || (action instanceof RuleAction.SetDefault set && set.value() == null)) {
      return 0;
    } else if (action instanceof ObjectAction.Retype) {
      return 1;
    }
    return action instanceof ObjectAction.Add ? 2 : 3;
  }

  private static boolean cascades(TableAction action) {
    return (action instanceof ObjectAction.DropColumn column && column.cascade())
        || (action instanceof RuleAction.DropConstraint constraint && constraint.cascade());
  }

  private void make(ObjectKind kind, long oid, TableAction action) {
    CatalogObject object = transaction
        .findObject(oid)
        .orElseThrow(() ->
            SqlError.UNKNOWN_TABLE.because(quote(statement.name().name()) + " has been dropped"));
    if (action instanceof ObjectAction.Rename rename) {
      rename(kind, object, rename.name());
    } else if (action instanceof ObjectAction.SetSchema set && kind != ObjectKind.SCHEMA) {
      CatalogObject schema = relations.destination(object, set.schema());
      if (schema.oid() != object.schemaOid()) {
        move(kind, object, schema, object.name());
      }
    } else if (action instanceof ObjectAction.SetOwner set) {
      if (kind != ObjectKind.INDEX) { // which is always its table's owner's
        relations.setOwner(oid, set);
      }
    } else if (action instanceof ObjectAction.AlterSequence alter) {
      new SequenceDefinitions(context).alter(oid, alter.options());
    } else if (action instanceof ObjectAction.AttachIndex attach) {
      new Partitions(context)
          .attachIndex(
              object, relations.checkKind(relations.relation(attach.index()), ObjectKind.INDEX));
    } else if (kind == ObjectKind.VIEW) {
      new ViewDefinitions(context).alter(object, action);
    } else if (action instanceof ObjectAction.SetOptions set) {
      StorageOptions.check(set.options().keySet());
    } else if (action instanceof ObjectAction.SetRowSecurity set && kind == ObjectKind.TABLE) {
      (set.forces() ? TableTrait.FORCED_ROW_SECURITY : TableTrait.ROW_SECURITY)
          .set(transaction, oid, set.isOn());
    } else if (action instanceof ObjectAction.SetLogged set) {
      if (relations.isTemporary(object)) {
        throw SqlError.BAD_DEFINITION.because(
            "a temporary relation is neither logged nor unlogged");
      }
      TableTrait.UNLOGGED.set(transaction, oid, !set.isLogged());
    } else if (kind == ObjectKind.TABLE
        || (kind == ObjectKind.MATERIALIZED_VIEW
            && (action instanceof ObjectAction.RenameColumn
                || action instanceof ObjectAction.TuneColumn))) {
      alterTable(transaction.lockForDefining(relations.table(oid)), action);
    } else {
      throw Relations.wrongKind(object, ObjectKind.TABLE);
    }
  }

  private void alterTable(Table table, TableAction action) {
    Partitions partitions = new Partitions(context);
    if (action instanceof ObjectAction.Attach attach) {
      partitions.attach(table, context.table(attach.partition()), attach.bound());
    } else if (action instanceof ObjectAction.Detach detach) {
      partitions.detach(table, context.table(detach.partition()));
    } else {
      List<Long> reached =
          new PartitionedColumns(context, table).reachedBy(action, statement.only());
      if (alterOne(table, action)) {
        // The constraints of a new column come to the partitions as the table's others do.
        TableAction below = action instanceof ObjectAction.Add add
            ? new ObjectAction.Add(false, new TableElements(add.elements().columns(), List.of()))
            : action;
        reached.forEach(oid -> alterOne(transaction.lockForDefining(relations.table(oid)), below));
      }
    }
  }

  /** False if it is left undone, as IF NOT EXISTS allows. */
  private boolean alterOne(Table table, TableAction action) {
    DeferredRules.checkNoneOf(table, transaction);
    if (action instanceof ObjectAction.Add add) {
      if (!add.elements().columns().stream()
          .allMatch(spec -> new ColumnAlteration(context, table).add(spec, add.ifAbsent()))) {
        return false;
      }
      long oid = transaction.oidOf(table);
      added.add(() -> new TableRules(context).added(relations.table(oid), add.elements()));
    } else if (action instanceof RuleAction change) {
      new TableRules(context).alter(table, change);
    } else {
      new ColumnAlteration(context, table).make((ObjectAction.OnColumn) action);
    }
    return true;
  }

  private void rename(ObjectKind kind, CatalogObject object, String name) {
    if (kind == ObjectKind.SCHEMA) {
      new SchemaDefinitions(context).rename(object, name);
    } else if (name.equals(object.name())) {
      throw SqlError.DUPLICATE_TABLE.because(quote(name) + " already exists");
    } else if (kind == ObjectKind.INDEX) {
      transaction.rename(relations.index(object), name);
    } else {
      move(kind, object, transaction.findObject(object.schemaOid()).orElseThrow(), name);
    }
  }

  private void move(ObjectKind kind, CatalogObject object, CatalogObject schema, String name) {
    relations.checkNoType(schema.oid(), name);
    switch (kind) {
      case SEQUENCE -> new SequenceDefinitions(context).move(object, schema.oid(), name);
      case VIEW -> new ViewDefinitions(context).move(object, schema.oid(), name);
      case INDEX -> throw SqlError.WRONG_OBJECT_TYPE.because("an index moves only with its table");
      default -> transaction.rename(relations.table(object.oid()), schema.name(), name);
    }
  }
}
