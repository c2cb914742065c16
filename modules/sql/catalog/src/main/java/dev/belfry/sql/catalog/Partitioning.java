package dev.belfry.sql.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.sql.syntax.PartitionSyntax.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part that makes a table partitioned. Such a table has no rows of its own.
 *
 * <pre>strategy, list of the key's column numbers (4)</pre>
 */
public record Partitioning(Strategy strategy, List<Integer> columns) {
  /** Its kind and name. */
  public static final String KIND = CatalogObject.PARTITIONING;

  public static Optional<Partitioning> of(ReadTransaction transaction, long tableOid) {
    return transaction.findObjects(KIND, tableOid, KIND).stream().findAny().map(object -> {
      ByteArrayDataInput in = ByteStreams.newDataInput(object.contents());
      return new Partitioning(
          Strategy.valueOf(in.readUTF()),
          Stream.generate(in::readInt).limit(in.readInt()).toList());
    });
  }

  /** A table's own partitions, oldest first. Any change to them redefines it. */
  public static List<PartitionBound> partitionsOf(ReadTransaction transaction, long tableOid) {
    return transaction.dependants(tableOid).stream()
        .filter(part -> part.kind().equals(PartitionBound.KIND) && part.schemaOid() != tableOid)
        .map(PartitionBound::of)
        .toList();
  }

  /** The OIDs of a table and of all the partitions below it, each after its parent. */
  public static List<Long> treeOf(ReadTransaction transaction, long tableOid) {
    List<Long> tree = new ArrayList<>(List.of(tableOid));
    for (int i = 0; i < tree.size(); i++) {
      partitionsOf(transaction, tree.get(i)).forEach(partition -> tree.add(partition.tableOid()));
    }
    return tree;
  }

  public List<Column<?>> keyOf(Table table) {
    return columns.stream()
        .<Column<?>>map(number -> table.numbered(number).orElseThrow())
        .toList();
  }

  @SuppressWarnings("EnumOrdinal") // the order is part of the format
  public ObjectDefinition asPartOf(long tableOid) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeUTF(strategy.name());
    out.writeInt(columns.size());
    columns.forEach(out::writeInt);
    return ObjectDefinition.of(KIND, tableOid, KIND).withContents(out.toByteArray());
  }
}
