package dev.belfry.pgwire.catalog;

import com.google.common.collect.Lists;
import dev.belfry.api.Database;
import dev.belfry.pgwire.message.WireType;
import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What drivers ask about types. */
final class TypeQueries {
  private TypeQueries() {}

  /** Each element type with its array type. */
  static CatalogQuery arrayTypes() {
    return new Selection<SqlType>()
        .column("oid", WireType.OID, TypeQueries::oidOf)
        .column("typarray", WireType.OID, type -> oidOf(type.array().orElseThrow()))
        .from(() -> SqlSession.types().stream()
            .filter(type -> type.array().isPresent())
            .sorted(Comparator.comparingInt(SqlType::oid)));
  }

  /** The types of extensions, of which there are none. */
  static CatalogQuery extensionTypes() {
    return identified().from(Stream::empty);
  }

  // pgjdbc's questions

  static CatalogQuery typeNamed(Database database) {
    return identified().from(List.of(WireType.NAME), values -> withName(database, values.get(0)));
  }

  static CatalogQuery arrayOfTypeNamed(Database database) {
    return identified()
        .from(
            List.of(WireType.NAME, WireType.NAME, WireType.of(Types.BOOL)),
            values -> withName(database, values.get(0)).flatMap(type -> type.array().stream()));
  }

  static CatalogQuery typeName(Database database) {
    return named(new Selection<>()).from(List.of(WireType.OID), oid -> withOids(database, oid));
  }

  static CatalogQuery typeKind(Database database) {
    return new Selection<SqlType>()
        .flag("is_array", type -> type.element().isPresent())
        .column("typtype", WireType.CHAR, TypeQueries::kindOf)
        .column("typname", WireType.NAME, SqlType::name)
        .column("oid", WireType.OID, TypeQueries::oidOf)
        .from(List.of(WireType.OID), oid -> withOids(database, oid));
  }

  static CatalogQuery elementType(Database database) {
    return named(new Selection<SqlType>().column("oid", WireType.OID, TypeQueries::oidOf))
        .from(
            List.of(WireType.OID),
            oid -> withOids(database, oid).flatMap(type -> type.element().stream()));
  }

  static CatalogQuery delimiter(Database database) {
    return new Selection<SqlType>()
        .column("typdelim", WireType.CHAR, type -> (byte) ',')
        .from(List.of(WireType.OID), oid -> withOids(database, oid));
  }

  /** asyncpg's description of some types, after that of their parts. */
  static CatalogQuery typeTree(Database database) {
    return new Selection<Node>()
        .column("oid", WireType.OID, node -> oidOf(node.type))
        .column("ns", WireType.NAME, node -> schemaOf(node.type))
        .column("name", WireType.NAME, node -> node.type.name())
        .column("kind", WireType.CHAR, node -> kindOf(node.type))
        .column("basetype", WireType.OID, node -> null)
        .column(
            "elemtype",
            WireType.OID,
            node -> node.type.element().map(TypeQueries::oidOf).orElse(0L))
        .column(
            "elemdelim",
            WireType.CHAR,
            node -> node.type.element().map(any -> (byte) ',').orElse(null))
        .column("range_subtype", WireType.OID, node -> null)
        .column(
            "attrtypoids", WireType.OID_ARRAY, node -> node.fields(field -> oidOf(field.type())))
        .column(
            "attrnames",
            WireType.of(Types.TEXT.array().orElseThrow()),
            node -> node.fields(RowType.Field::name))
        .column("depth", WireType.of(Types.INT4), Node::depth)
        .text("basetype_name", node -> null)
        .text(
            "elemtype_name", node -> node.type.element().map(SqlType::toString).orElse("-"))
        .text("range_subtype_name", node -> null)
        .from(List.of(WireType.OID_ARRAY), values -> nodes(database, values.get(0)));
  }

  private record Node(SqlType type, int depth) {
    @Nullable
    List<?> fields(Function<RowType.Field, Object> part) {
      return type instanceof RowType row && !row.isAnonymous()
          ? row.fields().stream().map(part).toList()
          : null;
    }
  }

  private static Stream<Node> nodes(Database database, @Nullable Object oids) {
    List<Node> nodes = new ArrayList<>();
    List<SqlType> level =
        withOids(database, oids instanceof List<?> list ? list : List.of()).toList();
    for (int depth = 0; !level.isEmpty(); depth++) {
      for (SqlType type : level) {
        nodes.add(new Node(type, depth));
      }
      level = level.stream()
          .flatMap(type -> type instanceof RowType row
              ? row.fields().stream().map(RowType.Field::type)
              : type.element().stream())
          .distinct()
          .toList();
    }
    return Lists.reverse(nodes).stream();
  }

  private static Selection<SqlType> identified() {
    return new Selection<SqlType>()
        .column("oid", WireType.OID, TypeQueries::oidOf)
        .column("typname", WireType.NAME, SqlType::name);
  }

  private static Stream<SqlType> withName(Database database, @Nullable Object name) {
    return database
        .read(transaction -> SqlSession.type(transaction, String.valueOf(name)))
        .stream();
  }

  private static Selection<SqlType> named(Selection<SqlType> selection) {
    return selection
        .flag("?column?", type -> true)
        .column("nspname", WireType.NAME, TypeQueries::schemaOf)
        .column("typname", WireType.NAME, SqlType::name);
  }

  private static Stream<SqlType> withOids(Database database, List<?> oids) {
    return database
        .read(transaction -> oids.stream()
            .filter(Number.class::isInstance)
            .distinct()
            .flatMap(oid -> SqlSession.type(transaction, ((Number) oid).intValue()).stream())
            .toList())
        .stream();
  }

  private static long oidOf(SqlType type) {
    return Integer.toUnsignedLong(type.oid());
  }

  private static String schemaOf(SqlType type) {
    return type.definingObject() == 0 ? "pg_catalog" : "public";
  }

  private static byte kindOf(SqlType type) {
    if (type instanceof RowType row) {
      return (byte) (row.isAnonymous() ? 'p' : 'c');
    }
    return (byte) (type instanceof EnumType ? 'e' : 'b');
  }
}
