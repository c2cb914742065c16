package dev.belfry.sql.pgcatalog.relation;

import com.google.common.base.Ascii;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.pgcatalog.model.Partitions;
import java.util.stream.Stream;

/** The partitioned tables, and what is a partition of what. */
final class PartitionRows {
  private PartitionRows() {}

  static Rows<Partitions> inheritance() {
    return Rows.<Partitions>ofRelations(
            "inhrelid",
            1,
            relation -> Stream.of(new Partitions(relation))
                .filter(one -> one.parentOid().isPresent()))
        .byOid(
            "inhparent",
            10,
            (inventory, oid) ->
                inventory.relation(oid).stream().map(Partitions::new).flatMap(Partitions::below))
        .with("inhrelid", one -> one.relation().oid())
        .with("inhparent", Partitions::parentOid)
        .fixed(1, "inhseqno");
  }

  static Rows<Partitions> partitionedTables() {
    return Rows.<Partitions>ofRelations(
            "partrelid",
            1,
            relation -> Stream.of(new Partitions(relation))
                .filter(one -> one.partitioning().isPresent()))
        .with("partrelid", one -> one.relation().oid())
        .with(
            "partstrat",
            one -> one.partitioning()
                .map(key -> Ascii.toLowerCase(key.strategy().name().charAt(0))))
        .with("partnatts", one -> one.partitioning().map(key -> key.columns().size()))
        .with(
            "partdefid",
            one -> one.children().stream()
                .filter(PartitionBound::isDefault)
                .mapToLong(PartitionBound::tableOid)
                .findAny()
                .orElse(0))
        .with("partattrs", one -> one.partitioning().map(Partitioning::columns));
  }
}
