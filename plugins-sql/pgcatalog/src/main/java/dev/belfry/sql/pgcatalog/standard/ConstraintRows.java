package dev.belfry.sql.pgcatalog.standard;

import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.pgcatalog.model.ColumnEntry;
import dev.belfry.sql.pgcatalog.model.ConstraintEntry;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.relation.Rows;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The constraints, and the columns that they use. */
final class ConstraintRows {
  /** {@code position} counts from 0 among the constraint's columns. */
  record UsedColumn(ConstraintEntry constraint, ColumnEntry column, int position) {}

  private ConstraintRows() {}

  static Rows<ConstraintEntry> ofTables() {
    return Rows.<ConstraintEntry>ofNamedRelations("table_name", 5, table -> of(table, "pufcn"))
        .naming("constraint", one -> one)
        .naming("table", ConstraintEntry::whole)
        .with("constraint_type", one -> switch (one.kind()) {
          case 'p' -> "PRIMARY KEY";
          case 'u' -> "UNIQUE";
          case 'f' -> "FOREIGN KEY";
          default -> "CHECK";
        })
        .with("is_deferrable", ConstraintEntry::isDeferrable)
        .with("initially_deferred", ConstraintEntry::isDeferred)
        .fixed(true, "enforced")
        .with(
            "nulls_distinct",
            one -> one.index()
                .filter(index -> one.kind() == 'u')
                .map(index -> !index.takesNullsForEqual()));
  }

  static Rows<UsedColumn> keyColumns() {
    return described(Rows.ofNamedRelations(
            "table_name",
            3,
            table -> of(table, "puf").flatMap(one -> used(one, table, one.columns()))))
        .with("ordinal_position", one -> one.position + 1)
        .with(
            "position_in_unique_constraint",
            one -> one.constraint
                .foreignKey()
                .flatMap(key -> one.constraint
                    .index()
                    .map(index ->
                        index.keyColumns().indexOf(key.parentColumns().get(one.position)) + 1)));
  }

  static Rows<ConstraintEntry> foreignKeys() {
    return ofAllTables("f")
        .naming(
            "unique_constraint",
            one -> one.index()
                .filter(index -> index.isPrimary() || index.key().isPresent())
                .orElse(null))
        .with(
            "match_option", one -> one.foreignKey().map(key -> key.matchesFull() ? "FULL" : "NONE"))
        .with(
            "update_rule",
            one -> one.foreignKey().map(key -> ConstraintEntry.words(key.onUpdate())))
        .with(
            "delete_rule",
            one -> one.foreignKey().map(key -> ConstraintEntry.words(key.onDelete())));
  }

  static Rows<ConstraintEntry> checks() {
    return Rows.<ConstraintEntry>of(
            3000,
            inventory -> inventory
                .constraints()
                .filter(one -> one.isOneOf("cn")
                    && one.table().map(RelationEntry::isAccessible).orElse(true)))
        .naming("constraint", one -> one)
        .with(
            "check_clause",
            one -> one.condition()
                .map(PrintedSql::plain)
                .orElseGet(() ->
                    one.table().map(table -> table.columnList(one.columns())).orElse("VALUE")
                        + " IS NOT NULL"));
  }

  /** Those of a foreign key are the ones that it refers to. */
  static Rows<UsedColumn> usedColumns() {
    return described(Rows.of(
        5000,
        inventory -> inventory
            .relations()
            .flatMap(table -> of(table, "pufcn"))
            .flatMap(one -> usedTable(one).stream()
                .flatMap(table -> used(
                    one,
                    table,
                    one.foreignKey()
                        .map(RuleDefinition.ForeignKey::parentColumns)
                        .orElseGet(one::columns))))));
  }

  static Rows<ConstraintEntry> usedTables() {
    return ofAllTables("puf").naming("table", one -> usedTable(one).orElse(null));
  }

  private static Rows<ConstraintEntry> ofAllTables(String kinds) {
    return Rows.<ConstraintEntry>of(
            1000, inventory -> inventory.relations().flatMap(table -> of(table, kinds)))
        .naming("constraint", one -> one);
  }

  private static Rows<UsedColumn> described(Rows<UsedColumn> rows) {
    return rows.naming("constraint", UsedColumn::constraint)
        .naming("table", one -> one.column.relation())
        .with("column_name", one -> one.column.name());
  }

  private static Stream<ConstraintEntry> of(RelationEntry table, String kinds) {
    return TableRows.shown(table, "rp")
        .flatMap(RelationEntry::constraints)
        .filter(one -> one.isOneOf(kinds));
  }

  private static Optional<RelationEntry> usedTable(ConstraintEntry constraint) {
    return constraint.parent().or(constraint::table);
  }

  private static Stream<UsedColumn> used(
      ConstraintEntry constraint, RelationEntry table, List<Integer> numbers) {
    return IntStream.range(0, numbers.size())
        .boxed()
        .flatMap(i -> table.column(numbers.get(i)).stream()
            .map(column -> new UsedColumn(constraint, column, i)));
  }
}
