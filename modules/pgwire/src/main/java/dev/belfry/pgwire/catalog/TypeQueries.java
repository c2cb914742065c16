package dev.belfry.pgwire.catalog;

import dev.belfry.pgwire.message.WireType;
import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What drivers ask about types. */
final class TypeQueries {
  private TypeQueries() {}

  /** Each element type with its array type. */
  static CatalogQuery arrayTypes() {
    return new Selection<SqlType>()
        .column("oid", WireType.OID, SqlType::oid)
        .column("typarray", WireType.OID, type -> type.array().orElseThrow().oid())
        .from(() -> SqlSession.types().stream()
            .filter(type -> type.array().isPresent())
            .sorted(Comparator.comparingInt(SqlType::oid)));
  }

  /** The types of extensions, of which there are none. */
  static CatalogQuery extensionTypes() {
    return new Selection<SqlType>()
        .column("oid", WireType.OID, SqlType::oid)
        .column("typname", WireType.NAME, SqlType::name)
        .from(Stream::empty);
  }

  /** asyncpg's description of some types, after that of their elements. */
  static CatalogQuery typeTree() {
    return new Selection<Node>()
        .column("oid", WireType.OID, node -> node.type.oid())
        .column("ns", WireType.NAME, node -> "pg_catalog")
        .column("name", WireType.NAME, node -> node.type.name())
        .column("kind", WireType.CHAR, node -> "b")
        .column("basetype", WireType.OID, node -> null)
        .column(
            "elemtype",
            WireType.OID,
            node -> node.type.element().map(SqlType::oid).orElse(0))
        .column("elemdelim", WireType.CHAR, node -> node.type.element().isPresent() ? "," : null)
        .column("range_subtype", WireType.OID, node -> null)
        .column("attrtypoids", WireType.OID_ARRAY, node -> null)
        .column("attrnames", WireType.of(Types.TEXT.array().orElseThrow()), node -> null)
        .column("depth", WireType.of(Types.INT4), Node::depth)
        .text("basetype_name", node -> null)
        .text(
            "elemtype_name", node -> node.type.element().map(SqlType::toString).orElse("-"))
        .text("range_subtype_name", node -> null)
        .from(List.of(WireType.OID_ARRAY), values -> nodes(values.get(0)));
  }

  private record Node(SqlType type, int depth) {}

  private static Stream<Node> nodes(@Nullable Object oids) {
    List<SqlType> asked = SqlSession.types().stream()
        .filter(type -> oids instanceof List<?> list && list.contains(type.oid()))
        .toList();
    return Stream.concat(
        asked.stream().flatMap(type -> type.element().stream()).map(type -> new Node(type, 1)),
        asked.stream().map(type -> new Node(type, 0)));
  }
}
