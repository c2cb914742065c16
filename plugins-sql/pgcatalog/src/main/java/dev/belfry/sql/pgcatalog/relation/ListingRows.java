package dev.belfry.sql.pgcatalog.relation;

import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.pgcatalog.model.IndexEntry;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.SequenceEntry;
import dev.belfry.sql.pgcatalog.model.TableEntry;
import java.util.stream.Stream;

/** The views that list relations by their names. */
final class ListingRows {
  private ListingRows() {}

  static Rows<RelationEntry> tables() {
    return named("table", "rp")
        .with("hasindexes", table -> table.indexes().findAny().isPresent())
        .with("hastriggers", RelationEntry::hasTriggers)
        .fixed(false, "hasrules", "rowsecurity");
  }

  static Rows<RelationEntry> views() {
    return named("view", "v").with("definition", view -> view.queryText().map(PrintedSql::plain));
  }

  static Rows<RelationEntry> materializedViews() {
    return named("matview", "m")
        .with("hasindexes", view -> view.indexes().findAny().isPresent())
        .with("ispopulated", view -> !view.has(TableTrait.UNPOPULATED))
        .with("definition", view -> view.queryText().map(PrintedSql::plain));
  }

  static Rows<IndexEntry> indexes() {
    return Rows.ofNamedRelations("indexname", 1, Rows.only(IndexEntry.class))
        .byName(
            "tablename",
            2,
            (inventory, name) -> inventory.relationsNamed(name).flatMap(RelationEntry::indexes))
        .with("schemaname", IndexEntry::schemaName)
        .with("tablename", index -> index.table().name())
        .with("indexname", IndexEntry::name)
        .with("indexdef", index -> index.definition(false));
  }

  static Rows<SequenceEntry> sequences() {
    return Rows.ofNamedRelations("sequencename", 1, Rows.only(SequenceEntry.class))
        .with("schemaname", SequenceEntry::schemaName)
        .with("sequencename", SequenceEntry::name)
        .with("sequenceowner", SequenceEntry::owner)
        .with("data_type", one -> one.type().oid())
        .with("start_value", one -> one.definition().start())
        .with("min_value", one -> one.definition().min())
        .with("max_value", one -> one.definition().max())
        .with("increment_by", one -> one.definition().increment())
        .with("cycle", one -> one.definition().cycles())
        .with("cache_size", one -> one.definition().cache())
        .with("last_value", one -> one.isAccessible() ? one.lastValue() : null);
  }

  /** What Belfry does not count is NULL. */
  static Rows<TableEntry> tableStatistics() {
    return Rows.ofRelations("relid", 1, Rows.only(TableEntry.class))
        .with("relid", TableEntry::oid)
        .with("schemaname", TableEntry::schemaName)
        .with("relname", TableEntry::name)
        .with("n_live_tup", TableEntry::rows)
        .fixed(
            0,
            "n_dead_tup",
            "vacuum_count",
            "autovacuum_count",
            "analyze_count",
            "autoanalyze_count");
  }

  static Rows<IndexEntry> indexStatistics() {
    return Rows.ofRelations("indexrelid", 1, Rows.only(IndexEntry.class))
        .with("relid", index -> index.table().oid())
        .with("indexrelid", IndexEntry::oid)
        .with("schemaname", IndexEntry::schemaName)
        .with("relname", index -> index.table().name())
        .with("indexrelname", IndexEntry::name);
  }

  private static Rows<RelationEntry> named(String noun, String kinds) {
    return Rows.<RelationEntry>ofNamedRelations(
            noun + "name", 1, relation -> Stream.of(relation).filter(one -> one.isOneOf(kinds)))
        .with("schemaname", RelationEntry::schemaName)
        .with(noun + "name", RelationEntry::name)
        .with(noun + "owner", RelationEntry::owner);
  }
}
