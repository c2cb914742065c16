package dev.belfry.pgwire.catalog;

import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.pgwire.message.WireType;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What psql asks about the committed tables and indexes of one connection's database. */
final class RelationQueries {
  private static final String SCHEMA = "public";
  private static final int FIRST_OID = 16_384;
  private static final Pattern ASKED_OID = Pattern.compile("(?:c\\.oid|attrelid) = '(\\d{1,9})'");
  private static final Pattern ASKED_KINDS = Pattern.compile("c\\.relkind IN \\(([^)]*)\\)");

  private final Database database;
  private final String owner;

  /** psql finds an object's id and then asks by it, so ids need only last for the connection. */
  private final Map<String, Integer> oids = new HashMap<>();

  RelationQueries(Database database, String owner) {
    this.database = database;
    this.owner = owner;
  }

  /** A table with its indexes, or one index. */
  private record Relation(String name, Table table, boolean isIndex, List<Index> indexes) {
    String kind() {
      return isIndex ? "i" : "r";
    }
  }

  private record Attribute(Table table, Column<?> column, boolean isKey) {}

  /** {@code \dt}, {@code \di} and {@code \d}. */
  CatalogQuery list(String sql) {
    Selection<Relation> selection = new Selection<Relation>()
        .text("Schema", relation -> SCHEMA)
        .text("Name", Relation::name)
        .text("Type", relation -> relation.isIndex ? "index" : "table")
        .text("Owner", relation -> owner);
    if (sql.contains("\"Table\"")) {
      selection.text("Table", relation -> relation.isIndex ? relation.table.name() : null);
    }
    if (sql.contains("\"Persistence\"")) {
      selection.text("Persistence", relation -> "permanent");
    }
    if (sql.contains("\"Access method\"")) {
      selection.text("Access method", relation -> "btree");
    }
    Matcher asked = ASKED_KINDS.matcher(sql);
    String kinds = asked.find() ? asked.group(1) : "ri";
    return selection.from(() -> named(sql).filter(relation -> kinds.contains(relation.kind())));
  }

  /** The first step of {@code \d NAME}. */
  CatalogQuery find(String sql) {
    return new Selection<Relation>()
        .column("oid", WireType.OID, relation ->
            (long) oids.computeIfAbsent(relation.name, name -> FIRST_OID + oids.size()))
        .text("nspname", relation -> SCHEMA)
        .text("relname", Relation::name)
        .from(() -> named(sql));
  }

  /** pgbench asks this before it loads a table. */
  CatalogQuery kind() {
    return new Selection<Relation>()
        .column("relkind", WireType.CHAR, relation -> (byte) relation.kind().charAt(0))
        .from(
            List.of(WireType.of(Types.TEXT)),
            names -> Stream.of(relations()
                .filter(relation -> relation.name.equals(names.get(0)))
                .findAny()
                .orElseThrow(
                    () -> SqlError.UNKNOWN_TABLE.because("there is no table " + names.get(0)))));
  }

  CatalogQuery flags(String sql) {
    return new Selection<Relation>()
        .text("relchecks", relation -> "0")
        .text("relkind", Relation::kind)
        .flag("relhasindex", relation -> !relation.isIndex && !relation.indexes.isEmpty())
        .unset("relhasrules", "relhastriggers", "relrowsecurity", "relforcerowsecurity")
        .unset("relhasoids", "relispartition")
        .text("reloptions", relation -> "")
        .column("reltablespace", WireType.OID, relation -> 0L)
        .text("reloftype", relation -> "")
        .text("relpersistence", relation -> "p")
        .text("relreplident", relation -> "d")
        .text("amname", relation -> "btree")
        .from(() -> identified(sql));
  }

  CatalogQuery columns(String sql, ZoneId zone) {
    Selection<Attribute> selection = new Selection<Attribute>()
        .text("attname", attribute -> attribute.column.name())
        .text("format_type", attribute -> Spelling.type(attribute.column));
    if (sql.contains("a.attnotnull")) {
      selection
          .text("default", attribute -> Spelling.defaultOf(attribute.table, attribute.column, zone))
          .flag("attnotnull", attribute -> attribute.isKey || !attribute.column.isNullable())
          .text("attcollation", attribute -> null)
          .text("attidentity", attribute -> "")
          .text("attgenerated", attribute -> "");
    }
    if (sql.contains("AS is_key")) {
      selection
          .text("is_key", attribute -> attribute.isKey ? "yes" : "no")
          .text("indexdef", attribute -> Spelling.name(attribute.column.name()));
    }
    // psql's verbose form reads these by position.
    Stream.of("attstorage", "attcompression", "attstattarget", "col_description")
        .filter(sql::contains)
        .forEach(name -> selection.text(name, attribute -> name.equals("attstorage") ? "p" : null));
    return selection.from(() -> identified(sql).flatMap(RelationQueries::attributes));
  }

  CatalogQuery indexesOfTable(String sql) {
    return new Selection<Index>()
        .text("relname", Index::name)
        .flag("indisprimary", Index::isPrimary)
        .flag("indisunique", Index::isUnique)
        .unset("indisclustered")
        .flag("indisvalid", index -> true)
        .text("pg_get_indexdef", Spelling::index)
        .text("pg_get_constraintdef", RelationQueries::constraint)
        .text("contype", index -> index.isPrimary() ? "p" : null)
        .unset("condeferrable", "condeferred", "indisreplident")
        .column("reltablespace", WireType.OID, index -> 0L)
        .unset("conperiod")
        .from(() -> identified(sql).flatMap(relation -> relation.indexes.stream()));
  }

  CatalogQuery index(String sql) {
    return new Selection<Index>()
        .flag("indisunique", Index::isUnique)
        .flag("indisprimary", Index::isPrimary)
        .unset("indisclustered")
        .flag("indisvalid", index -> true)
        .unset("condeferrable", "condeferred", "indisreplident", "indnullsnotdistinct")
        .text("amname", index -> "btree")
        .text("relname", index -> index.table().name())
        .text("predicate", index -> null)
        .from(() -> identified(sql).flatMap(relation -> relation.indexes.stream()));
  }

  private static @Nullable String constraint(Index index) {
    return index.isPrimary() ? Spelling.primaryKey(index.table()) : null;
  }

  private static Stream<Attribute> attributes(Relation relation) {
    Table table = relation.table;
    if (!relation.isIndex) {
      return table.columns().stream()
          .map(column -> new Attribute(table, column, table.primaryKey().contains(column)));
    }
    Index index = relation.indexes.get(0);
    return Stream.concat(
        index.keys().stream().map(SortKey::column).map(key -> new Attribute(table, key, true)),
        index.included().stream().map(column -> new Attribute(table, column, false)));
  }

  private Stream<Relation> named(String sql) {
    Predicate<String> wanted = NameFilter.of(sql, "c.relname");
    return NameFilter.of(sql, "n.nspname").test(SCHEMA)
        ? relations().filter(relation -> wanted.test(relation.name))
        : Stream.empty();
  }

  private Stream<Relation> identified(String sql) {
    Matcher asked = ASKED_OID.matcher(sql);
    Integer oid = asked.find() ? Integer.valueOf(asked.group(1)) : Integer.valueOf(0);
    return relations().filter(relation -> oid.equals(oids.get(relation.name)));
  }

  private Stream<Relation> relations() {
    return database.read(transaction -> {
      List<Relation> relations = new ArrayList<>();
      for (Table table : transaction.tables()) {
        List<Index> indexes = transaction.indexes(table).stream()
            .filter(index -> !index.isPrimary() || !table.primaryKey().isEmpty())
            .sorted(Comparator.comparing((Index index) -> !index.isPrimary())
                .thenComparing(Index::name))
            .toList();
        relations.add(new Relation(table.name(), table, false, indexes));
        indexes.forEach(
            index -> relations.add(new Relation(index.name(), table, true, List.of(index))));
      }
      return relations.stream().sorted(Comparator.comparing(Relation::name));
    });
  }
}
