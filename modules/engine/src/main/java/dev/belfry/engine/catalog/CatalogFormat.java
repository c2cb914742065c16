package dev.belfry.engine.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.Channel;
import dev.belfry.api.Retention;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.commit.Metadata.Saved;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The bytes of catalog changes, in the log, and of a whole catalog, in a checkpoint's metadata. A
 * list is its length (4) and its items; a name is in {@link java.io.DataOutput#writeUTF}'s form.
 *
 * <pre>
 * catalog   version (4), commit (8), last object id (8), list of unclaimed tree ids (8),
 *           list of changes
 * change    kind (1), database id (8), and by kind: 0 database name, 1 nothing, 2 table, 3 table name,
 *           4 channel, 5 channel name
 * channel   tree id (8), subscriptions' tree id (8), name, table name or "", retention as a name
 * table     tree id (8), definition, list of (tree id (8), index), list of (name, id (8), last (8))
 * </pre>
 */
public final class CatalogFormat {
  private static final int VERSION = 1;
  private static final int CREATE_DATABASE = 0;
  private static final int DROP_DATABASE = 1;
  private static final int PUT_TABLE = 2;
  private static final int DROP_TABLE = 3;
  private static final int PUT_CHANNEL = 4;
  private static final int DROP_CHANNEL = 5;

  private CatalogFormat() {}

  static byte[] encode(Catalog catalog, long commitNumber, Set<Long> unclaimedTreeIds) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(VERSION);
    out.writeLong(commitNumber);
    out.writeLong(catalog.objectIds().last());
    out.writeInt(unclaimedTreeIds.size());
    unclaimedTreeIds.stream().sorted().forEach(out::writeLong);
    List<CatalogChange> changes = new ArrayList<>();
    for (DatabaseEntry database : catalog.databases()) {
      changes.add(new CreateDatabase(database.id(), database.name()));
      database.tables().values().forEach(table -> changes.add(new PutTable(database.id(), table)));
      database
          .channels()
          .all()
          .forEach(channel -> changes.add(new PutChannel(database.id(), channel)));
    }
    writeChanges(changes, out);
    return out.toByteArray();
  }

  /** A store that has never been checkpointed by the engine has empty metadata. */
  public static Saved decode(byte[] metadata, Snapshot trees, String location) {
    if (metadata.length == 0) {
      return new Saved(0, Set.of(), Catalog.initial());
    }
    ByteArrayDataInput in = ByteStreams.newDataInput(metadata);
    int version = in.readInt();
    if (version != VERSION) {
      throw DiskErrors.newerFormat("the catalog in " + location, version, VERSION);
    }
    long commitNumber = in.readLong();
    Catalog empty = Catalog.withoutDatabases(in.readLong());
    Set<Long> unclaimed = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      unclaimed.add(in.readLong());
    }
    return new Saved(commitNumber, unclaimed, empty.with(readChanges(in)));
  }

  static byte[] encodeChanges(List<CatalogChange> changes) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    writeChanges(changes, out);
    return out.toByteArray();
  }

  static List<CatalogChange> decodeChanges(byte[] record, int offset) {
    return readChanges(ByteStreams.newDataInput(record, offset));
  }

  private static void writeChanges(List<CatalogChange> changes, ByteArrayDataOutput out) {
    out.writeInt(changes.size());
    for (CatalogChange change : changes) {
      if (change instanceof CreateDatabase create) {
        writeHead(CREATE_DATABASE, create.databaseId(), out);
        out.writeUTF(create.name());
      } else if (change instanceof DropDatabase drop) {
        writeHead(DROP_DATABASE, drop.databaseId(), out);
      } else if (change instanceof PutTable put) {
        writeHead(PUT_TABLE, put.databaseId(), out);
        writeTable(put.table(), out);
      } else if (change instanceof DropTable drop) {
        writeHead(DROP_TABLE, drop.databaseId(), out);
        out.writeUTF(drop.name());
      } else if (change instanceof PutChannel put) {
        writeHead(PUT_CHANNEL, put.databaseId(), out);
        writeChannel(put.channel(), out);
      } else if (change instanceof DropChannel drop) {
        writeHead(DROP_CHANNEL, drop.databaseId(), out);
        out.writeUTF(drop.name());
      }
    }
  }

  private static List<CatalogChange> readChanges(ByteArrayDataInput in) {
    List<CatalogChange> changes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      int kind = in.readByte();
      long databaseId = in.readLong();
      changes.add(
          switch (kind) {
            case CREATE_DATABASE -> new CreateDatabase(databaseId, in.readUTF());
            case DROP_DATABASE -> new DropDatabase(databaseId);
            case PUT_TABLE -> new PutTable(databaseId, readTable(in));
            case DROP_TABLE -> new DropTable(databaseId, in.readUTF());
            case PUT_CHANNEL -> new PutChannel(databaseId, readChannel(in));
            case DROP_CHANNEL -> new DropChannel(databaseId, in.readUTF());
            default -> throw new IllegalStateException("catalog change of unknown kind " + kind);
          });
    }
    return changes;
  }

  private static void writeHead(int kind, long databaseId, ByteArrayDataOutput out) {
    out.writeByte(kind);
    out.writeLong(databaseId);
  }

  private static void writeTable(TableEntry table, ByteArrayDataOutput out) {
    out.writeLong(table.treeId());
    DefinitionFormat.writeTable(table.table(), out);
    out.writeInt(table.indexes().size());
    for (IndexEntry index : table.indexes()) {
      out.writeLong(index.treeId());
      DefinitionFormat.writeIndex(index.index(), out);
    }
    out.writeInt(table.sequences().size());
    new TreeMap<>(table.sequences()).forEach((column, sequence) -> {
      out.writeUTF(column);
      out.writeLong(sequence.id());
      out.writeLong(sequence.last());
    });
  }

  private static TableEntry readTable(ByteArrayDataInput in) {
    long treeId = in.readLong();
    Table table = DefinitionFormat.readTable(in);
    List<IndexEntry> indexes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      indexes.add(IndexEntry.of(in.readLong(), DefinitionFormat.readIndex(table, in), table));
    }
    Map<String, Sequence> sequences = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      sequences.put(in.readUTF(), new Sequence(in.readLong(), in.readLong()));
    }
    return new TableEntry(treeId, TableLayout.of(table), indexes, sequences);
  }

  private static void writeChannel(ChannelEntry entry, ByteArrayDataOutput out) {
    out.writeLong(entry.id());
    out.writeLong(entry.subscriptionsTreeId());
    out.writeUTF(entry.name());
    out.writeUTF(entry.channel().table().orElse(""));
    out.writeUTF(entry.channel().retention().toString());
  }

  private static ChannelEntry readChannel(ByteArrayDataInput in) {
    long id = in.readLong();
    long subscriptionsTreeId = in.readLong();
    String name = in.readUTF();
    String table = in.readUTF();
    Channel channel = table.isEmpty()
        ? Channel.of(name)
        : Channel.feed(name, Table.builder(table).build());
    return new ChannelEntry(id, subscriptionsTreeId, channel.retain(Retention.parse(in.readUTF())));
  }
}
