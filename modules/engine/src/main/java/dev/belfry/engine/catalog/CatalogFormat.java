package dev.belfry.engine.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropObject;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Metadata.Saved;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The bytes of a checkpoint's metadata, and of a catalog change in the log. The definitions
 * themselves are {@link CatalogRow}s. A list is its length (4) and its items; a name is in
 * {@link java.io.DataOutput#writeUTF}'s form.
 *
 * <pre>
 * metadata  version (4), commit (8), last object id (8), list of unclaimed tree ids (8),
 *           list of positions of row ids and {@link SequenceCounter}s: id (8), last (8)
 * change    minus the version (4), list of drops, list of rows: key, value length (4), value
 * drop      kind (1): 0 database, 1 table, 2 channel, 3 other; database id (8), name or OID's digits
 * </pre>
 */
public final class CatalogFormat {
  private static final int VERSION = 2;

  private static final int DROP_DATABASE = 0;
  private static final int DROP_TABLE = 1;
  private static final int DROP_CHANNEL = 2;
  private static final int DROP_OBJECT = 3;

  private CatalogFormat() {}

  static byte[] encode(Catalog catalog, long commitNumber, Set<Long> unclaimedTreeIds) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(VERSION);
    out.writeLong(commitNumber);
    out.writeLong(catalog.objectIds().last());
    out.writeInt(unclaimedTreeIds.size());
    unclaimedTreeIds.stream().sorted().forEach(out::writeLong);
    List<SequenceValue> positions = Stream.concat(
            catalog.sequences.values().stream()
                .filter(sequence -> sequence.last() > 0)
                .map(sequence -> new SequenceValue(sequence.id(), sequence.last())),
            catalog.counters.values().stream().map(SequenceCounter::logged))
        .toList();
    out.writeInt(positions.size());
    for (SequenceValue position : positions) {
      out.writeLong(position.sequenceId());
      out.writeLong(position.last());
    }
    return out.toByteArray();
  }

  /** A store that has never been checkpointed by the engine has empty metadata. */
  public static Saved decode(byte[] metadata, Snapshot trees, String location) {
    if (metadata.length == 0) {
      return new Saved(0, Set.of(), Catalog.initial());
    }
    ByteArrayDataInput in = ByteStreams.newDataInput(metadata);
    int version = in.readInt();
    if (version > VERSION) {
      throw DiskErrors.newerFormat("the catalog in " + location, version, VERSION);
    }
    long commitNumber = in.readLong();
    Catalog empty = Catalog.withoutDatabases(in.readLong(), version < VERSION);
    Set<Long> unclaimed = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      unclaimed.add(in.readLong());
    }
    if (version < VERSION) {
      return new Saved(commitNumber, unclaimed, empty.with(FirstFormat.read(in.readInt(), in)));
    }
    Catalog catalog = empty.with(ObjectRows.assemble(rowsOf(trees)));
    for (int left = in.readInt(); left > 0; left--) {
      catalog.advanceSequence(in.readLong(), in.readLong());
    }
    return new Saved(commitNumber, unclaimed, catalog);
  }

  static byte[] encodeChanges(List<CatalogChange> drops, List<CatalogRow> rows) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(-VERSION);
    out.writeInt(drops.size());
    for (CatalogChange step : drops) {
      if (step instanceof DropTable drop) {
        writeDrop(DROP_TABLE, drop.databaseId(), drop.name(), out);
      } else if (step instanceof DropObject drop) {
        writeDrop(DROP_OBJECT, drop.databaseId(), Long.toString(drop.oid()), out);
      } else if (step instanceof DropChannel drop) {
        writeDrop(DROP_CHANNEL, drop.databaseId(), drop.name(), out);
      } else {
        writeDrop(DROP_DATABASE, ((DropDatabase) step).databaseId(), "", out);
      }
    }
    out.writeInt(rows.size());
    for (CatalogRow row : rows) {
      byte[] value = row.value();
      out.write(row.key());
      out.writeInt(value.length);
      out.write(value);
    }
    return out.toByteArray();
  }

  static List<CatalogChange> decodeChanges(byte[] record, int offset) {
    ByteArrayDataInput in = ByteStreams.newDataInput(record, offset);
    int first = in.readInt();
    if (first >= 0) {
      return FirstFormat.read(first, in);
    }
    if (-first > VERSION) {
      throw DiskErrors.newerFormat("a catalog change in the log", -first, VERSION);
    }
    List<CatalogChange> steps = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      steps.add(readDrop(in.readByte(), in.readLong(), in.readUTF()));
    }
    List<CatalogRow> rows = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      rows.add(CatalogRow.of(take(in, CatalogRow.KEY_BYTES), take(in, in.readInt())));
    }
    steps.addAll(ObjectRows.assemble(rows));
    return steps;
  }

  private static List<CatalogRow> rowsOf(Snapshot trees) {
    List<CatalogRow> rows = new ArrayList<>();
    try (EntrySource entries = new TreeSource(trees.tree(CatalogRow.TREE_ID))) {
      while (entries.next()) {
        rows.add(CatalogRow.of(entries.key(), entries.value()));
      }
    }
    return rows;
  }

  private static void writeDrop(int kind, long databaseId, String name, ByteArrayDataOutput out) {
    out.writeByte(kind);
    out.writeLong(databaseId);
    out.writeUTF(name);
  }

  private static CatalogChange readDrop(int kind, long databaseId, String name) {
    return switch (kind) {
      case DROP_DATABASE -> new DropDatabase(databaseId);
      case DROP_OBJECT -> new DropObject(databaseId, Long.parseLong(name));
      case DROP_TABLE -> new DropTable(databaseId, name);
      case DROP_CHANNEL -> new DropChannel(databaseId, name);
      default -> throw new IllegalStateException("a drop of unknown kind " + kind);
    };
  }

  private static byte[] take(ByteArrayDataInput in, int length) {
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
