package dev.belfry.sql.pgcatalog.standard;

import com.google.common.base.Ascii;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.pgcatalog.model.ColumnEntry;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.SequenceEntry;
import dev.belfry.sql.pgcatalog.model.TriggerEntry;
import dev.belfry.sql.pgcatalog.relation.Rows;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The relations and their columns, as far as the user has any right to them. */
final class TableRows {
  /** One of the writes that a trigger fires for. */
  record Firing(TriggerEntry trigger, WriteKind write) {
    RuleDefinition.Trigger rule() {
      return trigger.trigger();
    }

    /** Its place among the table's triggers that fire at the same point. */
    long order() {
      return trigger
          .table()
          .triggers()
          .filter(other -> other.name().compareTo(trigger.name()) <= 0)
          .map(TriggerEntry::trigger)
          .filter(other -> other.writes().contains(write)
              && other.timing() == rule().timing()
              && other.isForRow() == rule().isForRow())
          .count();
    }
  }

  private TableRows() {}

  /** The relation, if it is of one of some kinds and the user may know of it. */
  static Stream<RelationEntry> shown(RelationEntry relation, String kinds) {
    return Stream.of(relation).filter(one -> one.isOneOf(kinds) && one.isAccessible());
  }

  static Rows<RelationEntry> tables() {
    return Rows.<RelationEntry>ofNamedRelations("table_name", 1, relation -> shown(relation, "rpv"))
        .naming("table", table -> table)
        .with(
            "table_type",
            table -> table.isTemporary()
                ? "LOCAL TEMPORARY"
                : table.kind() == 'v' ? "VIEW" : "BASE TABLE")
        .with("is_insertable_into", RelationEntry::isUpdatable)
        .fixed(false, "is_typed");
  }

  static Rows<RelationEntry> views() {
    return Rows.<RelationEntry>ofNamedRelations("table_name", 1, relation -> shown(relation, "v"))
        .naming("table", view -> view)
        .from(
            "view_definition",
            (view, inventory) -> inventory.session().actor().actsFor(view.owner())
                ? view.queryText().map(PrintedSql::plain)
                : null)
        .with(
            "check_option",
            view ->
                Ascii.toUpperCase(view.options().getOrDefault(ViewDefinition.CHECK_OPTION, "none")))
        .with("is_updatable", RelationEntry::isUpdatable)
        .with("is_insertable_into", RelationEntry::isUpdatable)
        .with("is_trigger_updatable", view -> isReplaced(view, WriteKind.UPDATE))
        .with("is_trigger_deletable", view -> isReplaced(view, WriteKind.DELETE))
        .with("is_trigger_insertable_into", view -> isReplaced(view, WriteKind.INSERT));
  }

  static Rows<Map.Entry<RelationEntry, RelationEntry>> tablesOfViews() {
    return Rows.<Map.Entry<RelationEntry, RelationEntry>>ofNamedRelations(
            "view_name",
            2,
            view -> shown(view, "v")
                .flatMap(one -> one.query().stream())
                .flatMap(query -> query.dependencies().stream())
                .flatMap(oid -> view.inventory().relation(oid).stream())
                .flatMap(table -> shown(table, "rpv"))
                .map(table -> Map.entry(view, table)))
        .naming("view", Map.Entry::getKey)
        .naming("table", Map.Entry::getValue);
  }

  static Rows<ColumnEntry> columns() {
    return ofColumns("table_name", "rpv", "udt")
        .naming("table", ColumnEntry::relation)
        .with("column_name", ColumnEntry::name)
        .naming("domain", column -> column.type() instanceof DomainType ? column.typeEntry() : null)
        .with(
            "column_default",
            column -> column.generation() == 0 ? column.expression().map(PrintedSql::plain) : null)
        .fixed(false, "is_self_referencing")
        .with("is_identity", column -> column.identity() != 0)
        .with(
            "identity_generation",
            column ->
                column.identity() == 0 ? null : column.identity() == 'a' ? "ALWAYS" : "BY DEFAULT")
        .with("identity_start", column -> identityOf(column).map(SequenceDefinition::start))
        .with("identity_increment", column -> identityOf(column).map(SequenceDefinition::increment))
        .with("identity_maximum", column -> identityOf(column).map(SequenceDefinition::max))
        .with("identity_minimum", column -> identityOf(column).map(SequenceDefinition::min))
        .with(
            "identity_cycle",
            column -> identityOf(column).filter(SequenceDefinition::cycles).isPresent())
        .with("is_generated", column -> column.generation() == 0 ? "NEVER" : "ALWAYS")
        .with(
            "generation_expression",
            column -> column.generation() == 0 ? null : column.expression().map(PrintedSql::plain))
        .with("is_updatable", column -> column.relation().isUpdatable());
  }

  static Rows<ColumnEntry> attributes() {
    return ofColumns("udt_name", "c", "attribute_udt")
        .naming("udt", ColumnEntry::relation)
        .with("attribute_name", ColumnEntry::name)
        .fixed(false, "is_derived_reference_attribute");
  }

  static Rows<ColumnEntry> elementTypes() {
    Rows<ColumnEntry> arrays = Rows.ofNamedRelations(
        "object_name",
        1,
        relation -> shown(relation, "rpvc")
            .flatMap(one -> one.columns().stream())
            .filter(column -> column.type().element().isPresent()));
    return TypeDescriptor.naming(
            arrays,
            "udt",
            column -> column.type().element().map(column.typeEntry().inventory()::describe))
        .naming("object", ColumnEntry::relation)
        .with(
            "object_type",
            column -> column.relation().kind() == 'c' ? "USER-DEFINED TYPE" : "TABLE")
        .with("collection_type_identifier", ColumnEntry::number)
        .with("dtd_identifier", column -> "a" + column.number());
  }

  static Rows<RelationEntry> compositeTypes() {
    return Rows.<RelationEntry>ofNamedRelations(
            "user_defined_type_name", 1, relation -> shown(relation, "c"))
        .naming("user_defined_type", type -> type)
        .fixed("STRUCTURED", "user_defined_type_category")
        .fixed(true, "is_instantiable");
  }

  static Rows<SequenceEntry> sequences() {
    Rows<SequenceEntry> rows = Rows.ofNamedRelations(
        "sequence_name",
        1,
        relation -> shown(relation, "S")
            .flatMap(Rows.only(SequenceEntry.class))
            .filter(one -> !one.isOfIdentity()));
    return rows.naming("sequence", one -> one)
        .with("data_type", SequenceEntry::type)
        .with("numeric_precision", one -> Byte.SIZE * one.type().size())
        .fixed(2, "numeric_precision_radix")
        .fixed(0, "numeric_scale")
        .with("start_value", one -> one.definition().start())
        .with("minimum_value", one -> one.definition().min())
        .with("maximum_value", one -> one.definition().max())
        .with("increment", one -> one.definition().increment())
        .with("cycle_option", one -> one.definition().cycles());
  }

  static Rows<Firing> triggers() {
    return Rows.<Firing>ofNamedRelations(
            "event_object_table",
            1,
            relation -> shown(relation, "rpv")
                .flatMap(RelationEntry::triggers)
                .flatMap(trigger -> trigger.trigger().writes().stream()
                    .filter(write -> write != WriteKind.TRUNCATE)
                    .map(write -> new Firing(trigger, write))))
        .naming("trigger", Firing::trigger)
        .with("event_manipulation", Firing::write)
        .naming("event_object", "event_object_table", one -> one.trigger.table())
        .with("action_order", Firing::order)
        .with("action_condition", one -> one.trigger.condition().map(PrintedSql::plain))
        .with("action_statement", one -> one.trigger.action())
        .with("action_orientation", one -> one.rule().isForRow() ? "ROW" : "STATEMENT")
        .with("action_timing", one -> one.trigger.timing())
        .with("action_reference_old_table", one -> one.rule().oldTable())
        .with("action_reference_new_table", one -> one.rule().newTable());
  }

  private static Rows<ColumnEntry> ofColumns(String key, String kinds, String typePrefix) {
    Rows<ColumnEntry> rows = Rows.ofNamedRelations(
        key, 10, relation -> shown(relation, kinds).flatMap(one -> one.columns().stream()));
    return TypeDescriptor.describing(rows, typePrefix, TypeDescriptor::of)
        .with("ordinal_position", ColumnEntry::number)
        .with(
            "is_nullable",
            column -> !column.isRequired()
                && !(column.type() instanceof DomainType domain
                    && domain.definition().isNotNull()))
        .with("dtd_identifier", ColumnEntry::number);
  }

  private static Optional<SequenceDefinition> identityOf(ColumnEntry column) {
    return column.identity() == 0
        ? Optional.empty()
        : column.sequence().map(SequenceEntry::definition);
  }

  private static boolean isReplaced(RelationEntry view, WriteKind write) {
    return view.triggers()
        .map(TriggerEntry::trigger)
        .anyMatch(
            one -> one.timing() == TriggerTiming.INSTEAD_OF && one.writes().contains(write));
  }
}
