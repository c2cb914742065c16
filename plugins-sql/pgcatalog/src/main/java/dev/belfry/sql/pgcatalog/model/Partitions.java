package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static java.util.stream.Collectors.joining;

import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part that a relation plays among partitions. */
public record Partitions(RelationEntry relation) {
  public Optional<Partitioning> partitioning() {
    return Partitioning.of(relation.inventory.transaction(), relation.oid());
  }

  /** The OID of the table or index that it is a partition of. */
  public Optional<Long> parentOid() {
    return relation instanceof IndexEntry
        ? originalOf(relation.inventory, relation.oid())
        : bound().map(PartitionBound::parentOid);
  }

  /** The OID of what a partition's index or rule is a copy of. */
  public static Optional<Long> originalOf(Inventory inventory, long oid) {
    return Inheritance.originalOf(inventory.transaction(), oid).stream().boxed().findAny();
  }

  public List<PartitionBound> children() {
    return partitioning().isEmpty()
        ? List.of()
        : Partitioning.partitionsOf(relation.inventory.transaction(), relation.oid());
  }

  public boolean isPartitioned() {
    return relation.isOneOf("pI");
  }

  /** Its partitions, or for an index its copies in those of its table. */
  public Stream<Partitions> below() {
    Stream<RelationEntry> tables = new Partitions(
            relation instanceof IndexEntry index ? index.table() : relation)
        .children().stream()
            .flatMap(child -> relation.inventory.relation(child.tableOid()).stream());
    return (relation instanceof IndexEntry ? tables.flatMap(RelationEntry::indexes) : tables)
        .map(Partitions::new)
        .filter(one -> one.parentOid().equals(Optional.of(relation.oid())));
  }

  /** What follows PARTITION BY. */
  public Optional<String> keyDefinition() {
    return partitioning()
        .map(key -> key.strategy() + " (" + relation.columnList(key.columns()) + ")");
  }

  /** What follows PARTITION OF and its table. */
  public Optional<String> boundDefinition() {
    return bound()
        .flatMap(bound -> relation
            .inventory
            .relation(bound.parentOid())
            .flatMap(parent ->
                new Partitions(parent).partitioning().map(key -> spell(bound, key, parent))));
  }

  private Optional<PartitionBound> bound() {
    return PartitionBound.of(relation.inventory.transaction(), relation.oid());
  }

  private String spell(PartitionBound bound, Partitioning key, RelationEntry parent) {
    if (bound.isDefault()) {
      return "DEFAULT";
    }
    List<SqlType> types = key.columns().stream()
        .map(number -> parent.column(number).orElseThrow().type())
        .toList();
    return "FOR VALUES "
        + switch (key.strategy()) {
          case HASH ->
            "WITH (modulus " + bound.from().get(0).text() + ", remainder "
                + bound.from().get(1).text() + ")";
          case LIST -> "IN " + values(bound.from(), types);
          case RANGE -> "FROM " + values(bound.from(), types) + " TO " + values(bound.to(), types);
        };
  }

  private String values(List<PartitionBound.Datum> data, List<SqlType> types) {
    return IntStream.range(0, data.size())
        .mapToObj(i -> value(data.get(i), types.get(i % types.size())))
        .collect(joining(", ", "(", ")"));
  }

  private String value(PartitionBound.Datum datum, SqlType type) {
    if (datum.sort() != PartitionBound.Sort.VALUE) {
      return datum.sort().name();
    }
    Object value = type.parse(datum.text(), PartitionBound.TEXTS);
    String text = value instanceof Boolean
        ? value.toString()
        : type.format(value, relation.inventory.context());
    return type == BOOL || (type == INT4 && !text.startsWith("-")) ? text : Literals.quoted(text);
  }
}
