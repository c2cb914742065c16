package dev.belfry.pgwire.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises one connection's catalog queries. */
public final class Catalog {
  private static final int MAX_QUERY_CHARS = 16 << 10;

  /** How psql's questions begin about what Belfry lacks, such as foreign keys and policies. */
  private static final List<String> ABOUT_ABSENT_FEATURES = List.of(
      "select true as sametable, conname,",
      "select conname, conrelid::",
      "select c.conname, a.attname,",
      "select pol.polname,",
      "select oid, stxrelid::",
      "select pubname ,",
      "select c.oid::pg_catalog.regclass");

  private final Belfry belfry;
  private final String user;
  private final RelationQueries relations;
  private final Database database;

  public Catalog(Belfry belfry, Database database, String user) {
    this.belfry = belfry;
    this.user = user;
    this.database = database;
    this.relations = new RelationQueries(database, user);
  }

  /** A quick test that nearly all other SQL fails. */
  public static boolean mayRecognise(String sql) {
    return sql.length() <= MAX_QUERY_CHARS && sql.contains("pg_catalog.pg_");
  }

  /** The query that this text is; null if it is none of those known. */
  public @Nullable CatalogQuery recognise(String sql, ZoneId zone) {
    String text = Ascii.toLowerCase(CharMatcher.whitespace().trimAndCollapseFrom(sql, ' '));
    if (!text.contains("from pg_catalog.pg_")) {
      return null;
    } else if (text.startsWith("with recursive typeinfo_tree")) {
      return TypeQueries.typeTree(database);
    } else if (text.startsWith("select ") && text.contains("), n.nspname, t.typname from")) {
      return TypeQueries.typeName(database);
    } else if (text.startsWith("select typinput") && text.contains("as is_array, typtype")) {
      return TypeQueries.typeKind(database);
    } else if (text.startsWith("select e.oid, ") && text.contains("n.nspname, e.typname from")) {
      return TypeQueries.elementType(database);
    } else if (text.startsWith("select pg_type.oid, typname from")) {
      return TypeQueries.typeNamed(database);
    } else if (text.startsWith("select t.typarray, arr.typname from")) {
      return TypeQueries.arrayOfTypeNamed(database);
    } else if (text.startsWith("select e.typdelim from")) {
      return TypeQueries.delimiter(database);
    } else if (text.startsWith("select b.oid, b.typarray from")) {
      return TypeQueries.arrayTypes();
    } else if (text.startsWith("select oid, * from pg_catalog.pg_type where typname in")) {
      return TypeQueries.extensionTypes();
    } else if (text.startsWith("select d.datname as \"name\",")) {
      return databases(sql);
    } else if (text.startsWith("select n.nspname as \"name\",")) {
      return schemas(sql);
    } else if (text.startsWith("select n.nspname as \"schema\", c.relname as \"name\",")) {
      return relations.list(sql);
    } else if (text.startsWith("select c.oid, n.nspname, c.relname from")) {
      return relations.find(sql);
    } else if (text.equals(
        "select relkind from pg_catalog.pg_class where oid=$1::pg_catalog.regclass")) {
      return relations.kind();
    } else if (text.startsWith("select c.relchecks,")) {
      return relations.flags(sql);
    } else if (text.startsWith("select a.attname, pg_catalog.format_type(")) {
      return relations.columns(sql, zone);
    } else if (text.startsWith("select c2.relname, i.indisprimary,")) {
      return relations.indexesOfTable(sql);
    } else if (text.startsWith("select i.indisunique, i.indisprimary,")) {
      return relations.index(sql);
    } else if (ABOUT_ABSENT_FEATURES.stream().anyMatch(text::startsWith)) {
      return new Selection<String>().text("name", name -> name).from(Stream::empty);
    }
    return null;
  }

  private CatalogQuery databases(String sql) {
    return new Selection<String>()
        .text("Name", name -> name)
        .text("Owner", name -> user)
        .text("Encoding", name -> "UTF8")
        .text("Collate", name -> "C")
        .text("Ctype", name -> "C")
        .from(() -> belfry.databases().stream().filter(NameFilter.of(sql, "d.datname")));
  }

  private CatalogQuery schemas(String sql) {
    return new Selection<String>()
        .text("Name", name -> name)
        .text("Owner", name -> user)
        .from(() -> Stream.of("public").filter(NameFilter.of(sql, "n.nspname")));
  }
}
