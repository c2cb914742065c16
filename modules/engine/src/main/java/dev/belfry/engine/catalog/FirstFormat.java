package dev.belfry.engine.catalog;

import static dev.belfry.engine.catalog.ObjectRows.DEFAULT_OWNER;
import static dev.belfry.engine.catalog.ObjectRows.oidOf;
import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteArrayDataInput;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import dev.belfry.spi.codec.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads definitions of format 1, which has no rows: a checkpoint's metadata and a log record both
 * end with a list of changes. Its objects go to the schema {@code public} and the default owner,
 * and an index takes its OID from its tree.
 *
 * <pre>
 * change    kind (1), database id (8), and by kind: 0 database name, 1 nothing, 2 table, 3 table name,
 *           4 channel, 5 channel name
 * channel   tree id (8), subscriptions' tree id (8), channel
 * table     tree id (8), definition, list of (tree id (8), index), list of (name, id (8), last (8))
 * </pre>
 */
final class FirstFormat {
  /** So many characters and an ending are a name that is never too long. */
  private static final int MAX_STEM_CHARS = 59;

  private FirstFormat() {}

  static List<CatalogChange> read(int count, ByteArrayDataInput in) {
    List<CatalogChange> changes = new ArrayList<>();
    List<CatalogRow> sequences = new ArrayList<>();
    for (int left = count; left > 0; left--) {
      int kind = in.readByte();
      long databaseId = in.readLong();
      changes.add(
          switch (kind) {
            case 0 -> new CreateDatabase(databaseId, in.readUTF());
            case 1 -> new DropDatabase(databaseId);
            case 2 -> new PutTable(databaseId, readTable(databaseId, in, sequences));
            case 3 -> new DropTable(databaseId, in.readUTF());
            case 4 -> new PutChannel(databaseId, readChannel(in));
            case 5 -> new DropChannel(databaseId, in.readUTF());
            default -> throw new IllegalStateException("catalog change of unknown kind " + kind);
          });
    }
    sequences.forEach(sequence -> changes.add(new CatalogChange.PutObject(sequence)));
    return changes;
  }

  private static TableEntry readTable(
      long databaseId, ByteArrayDataInput in, List<CatalogRow> sequences) {
    long treeId = in.readLong();
    Table table = DefinitionFormat.readTable(in);
    TableLayout layout = TableLayout.of(table);
    List<IndexEntry> indexes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      long indexTreeId = in.readLong();
      indexes.add(IndexEntry.of(
          oidOf(indexTreeId), indexTreeId, DefinitionFormat.readIndex(table, in), layout));
    }
    Map<String, Sequence> counted = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      counted.put(in.readUTF(), new Sequence(in.readLong(), in.readLong()));
    }
    Sequence rowIds = requireNonNull(counted.remove(""));
    Map<Integer, Long> serials = new HashMap<>();
    counted.forEach((column, sequence) -> {
      int number = table.number(table.position(column));
      serials.put(number, oidOf(sequence.id()));
      String name = stemOf(table.name() + "_" + column) + "_seq";
      SequenceEntry entry = new SequenceEntry(
          sequence.id(),
          new SequencePosition(Math.max(1, sequence.last()), sequence.last() > 0),
          SequenceDefinition.of(
                  CatalogObject.PUBLIC_SCHEMA, name, table.column(column).type())
              .ownedBy(oidOf(rowIds.id()), number));
      sequences.add(
          CatalogRow.of(databaseId, oidOf(sequence.id()), entry.asObject(), DEFAULT_OWNER));
    });
    TableIdentity identity = new TableIdentity(
        oidOf(rowIds.id()), CatalogObject.PUBLIC_SCHEMA, DEFAULT_OWNER, oidOf(treeId), rowIds);
    return new TableEntry(identity, treeId, layout, indexes, serials);
  }

  private static String stemOf(String name) {
    int characters = Math.min(name.codePointCount(0, name.length()), MAX_STEM_CHARS);
    return name.substring(0, name.offsetByCodePoints(0, characters));
  }

  private static ChannelEntry readChannel(ByteArrayDataInput in) {
    return new ChannelEntry(
        in.readLong(), in.readLong(), DefinitionFormat.readChannel(in), DEFAULT_OWNER);
  }
}
