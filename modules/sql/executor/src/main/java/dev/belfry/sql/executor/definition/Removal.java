package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Comments;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.executor.rules.DeferredRules;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.TypeStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Drops objects of any kind, and with CASCADE whatever depends on them. The engine drops an
 * object's parts with it. Of any other dependant, as little goes as frees the object: a table loses
 * only the column of a type, or the default that draws from a sequence.
 */
final class Removal {
  /** The kinds that make a schema not empty. */
  private static final Set<String> MEMBERS = Set.of(
      CatalogObject.TABLE,
      CatalogObject.VIEW,
      SequenceDefinition.KIND,
      TypeDefinition.KIND,
      RoutineDefinition.KIND);

  /** The parts that a table cannot do without. */
  private static final Set<String> ESSENTIAL = Set.of(ViewDefinition.MATERIALIZATION);

  private static final int MAX_REPORTED = 100;

  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final Relations relations;
  private final boolean cascade;
  private final Set<Long> named = new HashSet<>();
  private final Set<Long> begun = new HashSet<>();
  private final List<String> casualties = new ArrayList<>();

  Removal(DefinitionContext context, boolean cascade) {
    this.context = context;
    this.transaction = context.transaction();
    this.relations = new Relations(context);
    this.cascade = cascade;
  }

  void drop(List<CatalogObject> objects) {
    objects.forEach(object -> named.add(object.oid()));
    objects.forEach(this::remove);
    report();
  }

  void dropQuietly(List<CatalogObject> objects) {
    objects.forEach(this::remove);
  }

  void dropColumn(Table table, String column) {
    removeColumn(table, column);
    report();
  }

  private void remove(CatalogObject object) {
    if (!begun.add(object.oid()) || transaction.findObject(object.oid()).isEmpty()) {
      return;
    }
    context.frame().checkStatement();
    switch (object.kind()) {
      case CatalogObject.TABLE -> removeTable(object);
      case CatalogObject.INDEX -> {
        Index index = relations.index(object);
        RuleStore rules = new RuleStore(transaction, transaction.lockForDefining(index.table()));
        if (rules
            .constraint(index.name())
            .filter(rule -> rule.definition() instanceof RuleDefinition.Key)
            .isPresent()) {
          throw refusal(object, "constraint " + quote(index.name()));
        } else if (!index.isPrimary()) {
          free(object, object);
        }
        transaction.drop(index);
        new HiddenColumns(context, rules).dropUnused();
      }
      case RuleDefinition.COMPUTATION, RuleDefinition.KEY ->
        removeRule(TableRule.among(List.of(object), transaction).findAny().orElseThrow());
      default -> {
        free(object, transaction.lockObject(object.oid(), ObjectLock.EXCLUSIVE));
        if (transaction.findObject(object.oid()).isPresent()) {
          transaction.dropObject(object.oid());
        }
      }
    }
  }

  private void removeRule(TableRule rule) {
    Table table = transaction.findTable(rule.tableOid()).orElseThrow();
    new ColumnRules(context, table)
        .dropRule(rule, cascade, generated -> removeColumn(table, generated));
  }

  private void removeTable(CatalogObject object) {
    Table table = transaction.lockForDefining(relations.table(object.oid()));
    DeferredRules.checkNoneOf(table, transaction);
    if (cascade) {
      new ChannelDefinitions(transaction, context.frame().actor()).dropFeedsOf(table.lookupName());
    }
    for (PartitionBound partition : Partitioning.partitionsOf(transaction, object.oid())) {
      transaction.findObject(partition.tableOid()).ifPresent(this::remove);
    }
    free(object, object);
    for (Index index : transaction.indexes(table)) {
      transaction
          .findObjects(CatalogObject.INDEX, object.schemaOid(), index.name())
          .forEach(part -> free(object, part));
    }
    transaction.drop(table);
  }

  /** Removes what would outlive {@code whole} and depends on it, or on this part of it. */
  private void free(CatalogObject whole, CatalogObject part) {
    for (CatalogObject listed : transaction.dependants(part.oid())) {
      CatalogObject dependant = transaction.findObject(listed.oid()).orElse(null);
      if (dependant == null) {
        continue;
      }
      CatalogObject root = rootOf(dependant);
      if (part.kind().equals(CatalogObject.SCHEMA)) {
        if (MEMBERS.contains(dependant.kind())) {
          allow(whole, root, describe(root));
        }
        remove(root.schemaOid() == part.oid() ? root : dependant);
      } else if (dependant.schemaOid() == part.oid()
          || dependant.kind().equals(SequenceDefinition.KIND)) {
        free(whole, dependant);
      } else if (root.oid() != whole.oid()) {
        removeUse(whole, part, dependant, root);
      }
    }
  }

  private void removeUse(
      CatalogObject whole, CatalogObject needed, CatalogObject dependant, CatalogObject root) {
    if (named.contains(root.oid()) && !begun.contains(root.oid())) {
      remove(root);
    } else if (dependant.kind().equals(CatalogObject.TABLE)) {
      removeColumnUses(whole, needed, dependant);
    } else if (dependant.kind().equals(TypeDefinition.KIND)
        && TypeDefinition.of(dependant) instanceof TypeDefinition.Attributes composite) {
      for (TypeDefinition.Attribute attribute : composite.attributes()) {
        if (attribute.definingObject().equals(Optional.of(needed.oid()))) {
          allow(whole, root, "attribute " + quote(attribute.name()) + " of " + describe(root));
          new TypeAlteration(context.types().anew(), dependant.oid())
              .make(new TypeStatement.DropAttribute(true, attribute.name()));
        }
      }
    } else {
      CatalogObject lost =
          ESSENTIAL.contains(dependant.kind()) && !begun.contains(root.oid()) ? root : dependant;
      allow(whole, root, describe(lost));
      remove(lost);
    }
  }

  private void removeColumnUses(CatalogObject whole, CatalogObject needed, CatalogObject user) {
    OptionalLong oid = OptionalLong.of(needed.oid());
    for (Column<?> column : relations.table(user.oid()).allColumns()) {
      Table table = transaction.findTable(user.oid()).orElse(null);
      String described = "column " + quote(column.name()) + " of " + describe(user);
      if (table == null || table.findColumn(column.name()).isEmpty()) {
        continue;
      }
      if (transaction.sequenceOf(table, column).equals(oid)) {
        if (column.isIdentity() && whole.oid() == needed.oid()) {
          throw refusal(whole, "the identity of " + described);
        }
        allow(whole, user, "the default of " + described);
        transaction.alterColumn(table, column.name(), column.withoutDefault());
      } else if (column
          .customType()
          .filter(type -> type.definingObject().equals(oid))
          .isPresent()) {
        allow(whole, user, described);
        removeColumn(table, column.name());
      }
    }
  }

  private void removeColumn(Table before, String name) {
    Table table = transaction.lockForDefining(before);
    long oid = transaction.oidOf(table);
    int number = table.number(table.position(name));
    CatalogObject object = transaction.findObject(oid).orElseThrow();
    if (Partitioning.of(transaction, oid)
        .filter(key -> key.columns().contains(number))
        .isPresent()) {
      casualties.add(describe(object)); // which cannot do without its partition key
      remove(object);
      return;
    }
    for (CatalogObject view : viewsReading(transaction, oid, number)) {
      CatalogObject lost = rootOf(view);
      if (!cascade) {
        throw SqlError.DEPENDENT_OBJECTS.because("cannot drop column %s of %s: %s depends on it"
            .formatted(quote(name), describe(object), describe(lost)));
      }
      casualties.add(describe(lost));
      remove(lost);
    }
    for (CatalogObject sequence : relations.sequencesOf(oid)) {
      if (transaction.sequence(sequence.oid()).columnNumber() == number) {
        free(object, sequence);
      }
    }
    Comments.set(transaction, oid, number, "");
    new ColumnRules(context, table)
        .drop(name, cascade, generated -> removeColumn(table, generated));
  }

  /** The views, and the definitions of materialized ones, that read a column. */
  static List<CatalogObject> viewsReading(ReadTransaction transaction, long oid, int number) {
    return transaction.dependants(oid).stream()
        .filter(ViewDefinition::describes)
        .filter(view -> ViewDefinition.of(view).names().reads(oid, number))
        .toList();
  }

  /** The member of a schema that an object is, is a part of, or is owned by. */
  private CatalogObject rootOf(CatalogObject object) {
    long above = switch (object.kind()) {
      case SequenceDefinition.KIND -> transaction.sequence(object.oid()).tableOid();
      case CatalogObject.INDEX -> object.dependencies().get(0);
      default -> object.schemaOid();
    };
    return transaction
        .findObject(above)
        .filter(whole -> !whole.kind().equals(CatalogObject.SCHEMA))
        .map(this::rootOf)
        .orElse(object);
  }

  /** Fails unless something of {@code root} may go for the sake of {@code dropped}. */
  private void allow(CatalogObject dropped, CatalogObject root, String lost) {
    if (named.contains(root.oid()) || begun.contains(root.oid())) {
      return;
    } else if (!cascade) {
      throw refusal(dropped, lost).with(BelfryException.Field.HINT, "CASCADE drops that too.");
    }
    casualties.add(lost);
  }

  private BelfryException refusal(CatalogObject dropped, String dependant) {
    return SqlError.DEPENDENT_OBJECTS.because(
        "cannot drop %s: %s depends on it".formatted(describe(dropped), dependant));
  }

  private String describe(CatalogObject object) {
    CatalogObject root = rootOf(object);
    if (object.kind().equals(RuleDefinition.COMPUTATION)) {
      RuleDefinition rule =
          TableRule.among(List.of(object), transaction).findAny().orElseThrow().definition();
      int number = rule instanceof RuleDefinition.OfDomain declared
          ? declared.column()
          : ((RuleDefinition.Computation) rule).column();
      return (rule instanceof RuleDefinition.OfDomain ? "column " : "the expression of column ")
          + quote(relations.table(root.oid()).numbered(number).orElseThrow().name()) + " of "
          + describe(root);
    }
    String kind = object.kind().equals(CatalogObject.TABLE)
        ? relations.kindOf(object).toString()
        : object.kind();
    return kind + " " + quote(object.name())
        + (root.oid() == object.oid() ? "" : " of " + describe(root));
  }

  private void report() {
    if (!casualties.isEmpty()) {
      int shown = Math.min(casualties.size(), MAX_REPORTED);
      String rest =
          shown == casualties.size() ? "" : " and " + (casualties.size() - shown) + " more";
      context
          .frame()
          .notice(Notice.of(
              "this also drops " + String.join(", ", casualties.subList(0, shown)) + rest));
    }
  }
}
