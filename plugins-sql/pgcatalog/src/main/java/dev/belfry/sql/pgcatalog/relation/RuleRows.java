package dev.belfry.sql.pgcatalog.relation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.pgcatalog.model.ConstraintEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.Partitions;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.pgcatalog.model.TriggerEntry;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.ReferentialAction;

/** The constraints and the triggers. */
final class RuleRows {
  private RuleRows() {}

  static Rows<ConstraintEntry> constraints() {
    return Rows.<ConstraintEntry>of(5000, Inventory::constraints)
        .byOid("oid", 1, (inventory, oid) -> inventory.constraint(oid).stream())
        .byOid(
            "conrelid",
            5,
            (inventory, oid) -> oid == 0
                ? inventory.domains().flatMap(TypeEntry::constraints)
                : inventory.relation(oid).stream().flatMap(RelationEntry::constraints))
        .byOid(
            "confrelid",
            5,
            (inventory, oid) -> oid == 0
                ? inventory.constraints()
                : TableRule.referringTo(oid, inventory.transaction()).stream()
                    .flatMap(rule -> inventory.constraint(rule.oid()).stream()))
        .with("oid", ConstraintEntry::oid)
        .with("conname", ConstraintEntry::name)
        .with("connamespace", ConstraintEntry::schemaOid)
        .with("contype", ConstraintEntry::kind)
        .with("condeferrable", ConstraintEntry::isDeferrable)
        .with("condeferred", ConstraintEntry::isDeferred)
        .fixed(true, "conenforced")
        .with("conislocal", one -> one.originalOid().isEmpty())
        .with("coninhcount", one -> one.originalOid().isEmpty() ? 0 : 1)
        .with(
            "conparentid",
            one -> one.originalOid().filter(any -> !one.isOneOf("cn")).orElse(0L))
        .with("convalidated", ConstraintEntry::isValid)
        .with("conrelid", one -> one.table().map(RelationEntry::oid).orElse(0L))
        .with("contypid", one -> one.table().isPresent() ? 0 : one.whole().oid())
        .with("conindid", ConstraintEntry::indexOid)
        .with(
            "confrelid",
            one -> one.foreignKey().map(RuleDefinition.ForeignKey::parentOid).orElse(0L))
        .with(
            "confupdtype",
            one -> one.foreignKey().map(key -> letterOf(key.onUpdate())).orElse(' '))
        .with(
            "confdeltype",
            one -> one.foreignKey().map(key -> letterOf(key.onDelete())).orElse(' '))
        .with(
            "confmatchtype",
            one -> one.foreignKey().map(key -> key.matchesFull() ? 'f' : 's').orElse(' '))
        .with("connoinherit", one -> !one.isOneOf("cn"))
        .with("conkey", one -> one.columns().isEmpty() ? null : one.columns())
        .with("confkey", one -> one.foreignKey().map(RuleDefinition.ForeignKey::parentColumns))
        .with(
            "confdelsetcols",
            one -> one.foreignKey()
                .map(RuleDefinition.ForeignKey::cleared)
                .filter(columns -> !columns.isEmpty()))
        .with("conbin", ConstraintEntry::condition);
  }

  static Rows<TriggerEntry> triggers() {
    return Rows.<TriggerEntry>ofRelations("tgrelid", 1, RelationEntry::triggers)
        .byOid("oid", 1, (inventory, oid) -> inventory.trigger(oid).stream())
        .with("oid", TriggerEntry::oid)
        .with("tgrelid", one -> one.table().oid())
        .with("tgname", TriggerEntry::name)
        .from(
            "tgparentid",
            (one, inventory) -> Partitions.originalOf(inventory, one.oid()).orElse(0L))
        .with("tgfoid", one -> one.function().map(RoutineEntry::oid).orElse(0L))
        .with("tgtype", TriggerEntry::type)
        .with("tgenabled", one -> one.trigger().state().name().charAt(0))
        .with("tgconstraint", one -> one.trigger().isConstraint() ? one.oid() : 0)
        .with("tgdeferrable", one -> one.trigger().deferral().isDeferrable())
        .with("tginitdeferred", one -> one.trigger().deferral() == Deferral.INITIALLY_DEFERRED)
        .with("tgnargs", one -> one.trigger().arguments().size())
        .with("tgattr", one -> one.trigger().updated())
        .with(
            "tgargs",
            one -> one.trigger().arguments().stream()
                .map(argument -> argument + '\0')
                .collect(joining())
                .getBytes(UTF_8))
        .with("tgqual", TriggerEntry::condition)
        .with("tgoldtable", one -> one.trigger().oldTable())
        .with("tgnewtable", one -> one.trigger().newTable());
  }

  private static char letterOf(ReferentialAction action) {
    return switch (action) {
      case NO_ACTION -> 'a';
      case RESTRICT -> 'r';
      case CASCADE -> 'c';
      case SET_NULL -> 'n';
      case SET_DEFAULT -> 'd';
    };
  }
}
