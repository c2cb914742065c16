package dev.belfry.sql.pgcatalog.relation;

import com.google.common.collect.Lists;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.pgcatalog.model.ColumnEntry;
import dev.belfry.sql.pgcatalog.model.Description;
import dev.belfry.sql.pgcatalog.model.IndexEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.Partitions;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RelationShape;
import dev.belfry.sql.pgcatalog.model.SchemaEntry;
import dev.belfry.sql.pgcatalog.model.SequenceEntry;
import dev.belfry.sql.pgcatalog.model.TableEntry;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.spi.type.SqlType;
import java.util.stream.Stream;

/** The schemas, and the relations with their columns. */
final class RelationRows {
  private static final double BYTES_PER_PAGE = 8192;

  private RelationRows() {}

  static Rows<SchemaEntry> namespaces() {
    return Rows.<SchemaEntry>of(5, Inventory::schemas)
        .byOid("oid", 1, (inventory, oid) -> inventory.schema(oid).stream())
        .with("oid", SchemaEntry::oid)
        .with("nspname", SchemaEntry::name)
        .role("nspowner", SchemaEntry::owner)
        .from("nspacl", (schema, inventory) -> inventory.rights().items(schema.oid()));
  }

  static Rows<RelationEntry> classes() {
    return Rows.<RelationEntry>ofRelations("oid", 1, Stream::of)
        .byName("relname", 1, Inventory::relationsNamed)
        .with("oid", RelationEntry::oid)
        .with("relname", RelationEntry::name)
        .with("relnamespace", RelationEntry::schemaOid)
        .with("reltype", one -> one.rowType().map(SqlType::oid).orElse(0))
        .role("relowner", RelationEntry::owner)
        .with(
            "relam",
            one -> one instanceof IndexEntry index
                ? AccessMethodRows.oidOf(index.method())
                : one.isOneOf("rm") ? AccessMethodRows.oidOf("heap") : 0)
        .with("relfilenode", one -> one.isOneOf("rmiS") ? one.oid() : 0)
        .with("relpages", one -> (int) Math.ceil((one instanceof TableEntry table
                ? table.bytes()
                : one instanceof IndexEntry index ? index.bytes() : 0)
            / BYTES_PER_PAGE))
        .with(
            "reltuples",
            one -> one instanceof TableEntry table
                ? table.rows()
                : one instanceof IndexEntry index ? index.table().rows() : -1)
        .with("relhasindex", one -> one.indexes().findAny().isPresent())
        .with(
            "relpersistence",
            one -> one.isTemporary()
                ? 't'
                : (one instanceof IndexEntry index ? index.table() : one).has(TableTrait.UNLOGGED)
                    ? 'u'
                    : 'p')
        .with("relkind", RelationEntry::kind)
        .with(
            "relnatts",
            one -> one.columns().stream().mapToInt(ColumnEntry::number).max().orElse(0))
        .with(
            "relchecks",
            one ->
                one.constraints().filter(constraint -> constraint.kind() == 'c').count())
        .with("relhasrules", one -> one.isOneOf("vm"))
        .with("relhastriggers", RelationEntry::hasTriggers)
        .with(
            "relhassubclass",
            one -> !new Partitions(one instanceof IndexEntry index ? index.table() : one)
                .children()
                .isEmpty())
        .with("relispartition", one -> new Partitions(one).parentOid().isPresent())
        .with("relpartbound", one -> new Partitions(one).boundDefinition())
        .with("relispopulated", one -> !one.has(TableTrait.UNPOPULATED))
        .from(
            "relacl",
            (one, inventory) -> one.kind() == 'c' ? null : inventory.rights().items(one.oid()))
        .with("reloptions", one -> RoleRows.assignments(one.options()))
        .with("relreplident", one -> one.isOneOf("rpm") ? 'd' : 'n');
  }

  static Rows<ColumnEntry> attributes() {
    return Rows.<ColumnEntry>ofRelations("attrelid", 10, one -> one.columnsWithDropped().stream())
        .with("attrelid", column -> column.relation().oid())
        .with("attname", ColumnEntry::name)
        .with("atttypid", column -> column.isDropped() ? 0 : column.type().oid())
        .with("attisdropped", ColumnEntry::isDropped)
        .with("attlen", column -> column.typeEntry().length())
        .with("attnum", ColumnEntry::number)
        .with("atttypmod", ColumnEntry::modifier)
        .with("attndims", column -> column.type().element().isPresent() ? 1 : 0)
        .with("attbyval", column -> column.typeEntry().isPassedByValue())
        .with("attalign", column -> column.typeEntry().alignment())
        .with("attstorage", column -> column.typeEntry().storage())
        .with("attnotnull", ColumnEntry::isRequired)
        .with("atthasdef", ColumnEntry::hasExpression)
        .with("attidentity", ColumnEntry::identity)
        .with("attgenerated", ColumnEntry::generation)
        .with(
            "attislocal",
            column -> new Partitions(column.relation()).parentOid().isEmpty())
        .with(
            "attinhcount",
            column -> new Partitions(column.relation()).parentOid().isEmpty() ? 0 : 1)
        .with("attcollation", column -> column.typeEntry().collation());
  }

  static Rows<ColumnEntry> defaults() {
    return Rows.<ColumnEntry>ofRelations(
            "adrelid",
            2,
            relation -> relation.columns().stream().filter(ColumnEntry::hasExpression))
        .with("oid", ColumnEntry::partOid)
        .with("adrelid", column -> column.relation().oid())
        .with("adnum", ColumnEntry::number)
        .with("adbin", ColumnEntry::expression);
  }

  static Rows<IndexEntry> indexes() {
    return Rows.<IndexEntry>of(
            2000, inventory -> inventory.relations().flatMap(RelationEntry::indexes))
        .byOid(
            "indexrelid", 1, (inventory, oid) -> inventory.relation(oid, IndexEntry.class).stream())
        .byOid(
            "indrelid",
            2,
            (inventory, oid) -> inventory.relation(oid).stream().flatMap(RelationEntry::indexes))
        .with("indexrelid", IndexEntry::oid)
        .with("indrelid", index -> index.table().oid())
        .with("indnatts", index -> index.allColumns().size())
        .with("indnkeyatts", index -> index.keyColumns().size())
        .with("indisunique", IndexEntry::isUnique)
        .with("indnullsnotdistinct", IndexEntry::takesNullsForEqual)
        .with("indisprimary", IndexEntry::isPrimary)
        .with(
            "indimmediate",
            index -> index.key().filter(key -> key.deferral().isDeferrable()).isEmpty())
        .fixed(true, "indisvalid", "indisready", "indislive")
        .with("indkey", IndexEntry::allColumns)
        .with("indcollation", index -> Lists.transform(index.keyTypes(), TypeEntry::collation))
        .with("indclass", AccessMethodRows::classesOf)
        .with(
            "indoption",
            index -> Lists.transform(
                index.index().keys(),
                key -> (key.isDescending() ? 1 : 0) | (key.isNullsFirst() ? 2 : 0)))
        .with("indexprs", IndexEntry::expressions)
        .with("indpred", IndexEntry::condition);
  }

  static Rows<SequenceEntry> sequences() {
    return Rows.ofRelations("seqrelid", 1, Rows.only(SequenceEntry.class))
        .with("seqrelid", SequenceEntry::oid)
        .with("seqtypid", one -> one.type().oid())
        .with("seqstart", one -> one.definition().start())
        .with("seqincrement", one -> one.definition().increment())
        .with("seqmax", one -> one.definition().max())
        .with("seqmin", one -> one.definition().min())
        .with("seqcache", one -> one.definition().cache())
        .with("seqcycle", one -> one.definition().cycles());
  }

  /** The rule that makes a view one. It has the view's OID. */
  static Rows<RelationEntry> rules() {
    return Rows.<RelationEntry>ofRelations(
            "ev_class",
            1,
            relation -> Stream.of(relation).filter(one -> one.query().isPresent()))
        .with("oid", RelationEntry::oid)
        .fixed("_RETURN", "rulename")
        .with("ev_class", RelationEntry::oid)
        .fixed('1', "ev_type")
        .fixed('O', "ev_enabled")
        .fixed(true, "is_instead")
        .fixed("<>", "ev_qual")
        .with("ev_action", RelationEntry::queryText);
  }

  static Rows<Description> descriptions() {
    return described(
        Rows.<Description>of(1000, Description::all).byOid("objoid", 2, Description::of));
  }

  static Rows<Description> sharedDescriptions() {
    return described(Rows.of(1, inventory -> Description.ofDatabase(inventory).stream()));
  }

  private static Rows<Description> described(Rows<Description> rows) {
    return rows.with("objoid", Description::oid)
        .with("classoid", one -> RelationShape.oidOf(one.home()))
        .with("objsubid", Description::column)
        .with("description", Description::text);
  }
}
