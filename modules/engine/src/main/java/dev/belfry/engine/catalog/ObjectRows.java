package dev.belfry.engine.catalog;

import static dev.belfry.api.CatalogObject.INDEX;
import static dev.belfry.api.CatalogObject.NO_SCHEMA;
import static dev.belfry.api.CatalogObject.PUBLIC_SCHEMA;
import static dev.belfry.api.CatalogObject.SCHEMA;
import static dev.belfry.api.CatalogObject.TABLE;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutObject;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import dev.belfry.spi.codec.TableLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the catalog's entries into one row for each object, and back. The definitions are, by kind:
 *
 * <pre>
 * database, schema   nothing
 * table              tree id (8), its primary index's OID (8), its row ids' id (8),
 *                    a {@link DefinitionFormat layout},
 *                    list of serial columns: number (4), sequence's OID (8)
 * index              tree id (8) and an index; nothing for a primary key
 * sequence           a {@link SequenceEntry}
 * channel            tree id (8), subscriptions' tree id (8), a channel
 * any other          the contents that it was given
 * </pre>
 */
public final class ObjectRows {
  /** The owner of what no user has made. */
  public static final String DEFAULT_OWNER = "belfry";

  /** PostgreSQL's clients take lower OIDs for built-in objects. */
  private static final long FIRST_OID = 16384;

  private static final String DATABASE = "database";
  private static final String CHANNEL = "channel";
  private static final byte[] NOTHING = {};

  private ObjectRows() {}

  /** The OID of the object that has drawn this id. */
  public static long oidOf(long objectId) {
    return FIRST_OID + objectId;
  }

  /** Whether the objects of a kind are kept apart from the {@link DefinedObjects}. */
  public static boolean isEngineKind(String kind) {
    return List.of(DATABASE, TABLE, INDEX, CHANNEL).contains(kind);
  }

  /** All the objects of a database that has these tables, channels and changes, by OID. */
  public static List<CatalogObject> describe(
      DatabaseEntry database,
      Collection<TableEntry> tables,
      Channels channels,
      DefinedObjects own) {
    Map<String, TableEntry> byName = new HashMap<>();
    tables.forEach(table -> byName.put(table.key(), table));
    List<CatalogObject> objects = new ArrayList<>(all(database, byName, channels, own));
    objects.sort(Comparator.comparingLong(CatalogObject::oid));
    return objects;
  }

  /** The rows of a database itself and of these channels, by OID. */
  public static List<CatalogObject> databaseAndChannels(
      DatabaseEntry database, Channels channels, Function<String, @Nullable TableEntry> tables) {
    List<CatalogObject> rows = new ArrayList<>(List.of(database(database.id(), database.name())));
    channels.all().forEach(channel -> rows.add(of(database.id(), channel, tables)));
    rows.sort(Comparator.comparingLong(CatalogObject::oid));
    return rows;
  }

  static List<CatalogRow> all(DatabaseEntry database) {
    return all(database, database.tables(), database.channels(), DefinedObjects.NONE);
  }

  private static List<CatalogRow> all(
      DatabaseEntry database,
      Map<String, TableEntry> tables,
      Channels channels,
      DefinedObjects own) {
    long id = database.id();
    List<CatalogRow> rows = new ArrayList<>(database.objects().all(own));
    rows.add(database(id, database.name()));
    tables.values().forEach(table -> rows.addAll(of(id, table)));
    channels.all().forEach(channel -> rows.add(of(id, channel, tables::get)));
    return rows;
  }

  static List<CatalogRow> of(CreateDatabase database) {
    long id = database.databaseId();
    CatalogRow own = database(id, database.name());
    return database.isBare() ? List.of(own) : List.of(own, publicSchema(id));
  }

  static CatalogRow publicSchema(long databaseId) {
    return new CatalogRow(
        databaseId, PUBLIC_SCHEMA, SCHEMA, NO_SCHEMA, "public", DEFAULT_OWNER, List.of(), NOTHING);
  }

  private static CatalogRow database(long id, String name) {
    return new CatalogRow(
        id, oidOf(id), DATABASE, NO_SCHEMA, name, DEFAULT_OWNER, List.of(), NOTHING);
  }

  /** The table's row, and those of its indexes. */
  static List<CatalogRow> of(long databaseId, TableEntry table) {
    return of(databaseId, table, ObjectRows::written);
  }

  /** The same without their definitions, which is quicker. Equal look-ups give equal rows. */
  public static List<CatalogRow> outlinesOf(long databaseId, TableEntry table) {
    return of(databaseId, table, writer -> NOTHING);
  }

  private static List<CatalogRow> of(
      long databaseId, TableEntry table, Function<Consumer<ByteArrayDataOutput>, byte[]> bytes) {
    CatalogRow whole = new CatalogRow(
        databaseId,
        table.oid(),
        TABLE,
        table.schemaOid(),
        table.name(),
        table.owner(),
        table.dependencies(),
        bytes.apply(out -> {
          out.writeLong(table.treeId());
          out.writeLong(table.primaryIndexOid());
          out.writeLong(table.rowIds().id());
          DefinitionFormat.writeLayout(table.layout(), out);
          out.writeInt(table.serials().size());
          table.serials().forEach((number, sequenceOid) -> {
            out.writeInt(number);
            out.writeLong(sequenceOid);
          });
        }));
    List<CatalogRow> rows = new ArrayList<>(List.of(whole));
    if (!table.layout().hasRowId()) {
      String name = table.table().primaryIndex().name();
      rows.add(partOf(whole, table.primaryIndexOid(), INDEX, name, NOTHING));
    }
    for (IndexEntry index : table.indexes()) {
      rows.add(partOf(whole, index.oid(), INDEX, index.index().name(), bytes.apply(out -> {
        out.writeLong(index.treeId());
        DefinitionFormat.writeIndex(index.index(), out);
      })));
    }
    return rows;
  }

  /** A feed depends on its table, if {@code tables} has that. */
  static CatalogRow of(
      long databaseId, ChannelEntry channel, Function<String, @Nullable TableEntry> tables) {
    return new CatalogRow(
        databaseId,
        oidOf(channel.id()),
        CHANNEL,
        NO_SCHEMA,
        channel.name(),
        channel.owner(),
        channel.channel().table().map(tables).map(TableEntry::oid).stream().toList(),
        written(out -> {
          out.writeLong(channel.id());
          out.writeLong(channel.subscriptionsTreeId());
          DefinitionFormat.writeChannel(channel.channel(), out);
        }));
  }

  /** The steps that define what these rows do. A table's parts must be among them. */
  static List<CatalogChange> assemble(List<CatalogRow> rows) {
    List<CatalogChange> steps = new ArrayList<>();
    // By database and table, since the copies of a database share its OIDs.
    ListMultimap<List<Long>, CatalogRow> parts = ArrayListMultimap.create();
    for (CatalogRow row : rows) {
      switch (row.kind()) {
        case DATABASE -> steps.add(new CreateDatabase(row.databaseId(), row.name(), true));
        case INDEX -> parts.put(List.of(row.databaseId(), row.dependencies().get(0)), row);
        default -> {}
      }
    }
    for (CatalogRow row : rows) {
      switch (row.kind()) {
        case TABLE ->
          steps.add(new PutTable(
              row.databaseId(), table(row, parts.get(List.of(row.databaseId(), row.oid())))));
        case CHANNEL -> steps.add(new PutChannel(row.databaseId(), channel(row)));
        case DATABASE, INDEX -> {}
        default -> steps.add(new PutObject(row));
      }
    }
    return steps;
  }

  private static TableEntry table(CatalogRow row, List<CatalogRow> parts) {
    ByteArrayDataInput in = ByteStreams.newDataInput(row.definition());
    long treeId = in.readLong();
    TableIdentity identity = new TableIdentity(
        row.oid(), row.schemaOid(), row.owner(), in.readLong(), new Sequence(in.readLong(), 0));
    TableLayout layout = DefinitionFormat.readLayout(in);
    Map<Integer, Long> serials = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      serials.put(in.readInt(), in.readLong());
    }
    List<IndexEntry> indexes = new ArrayList<>();
    for (CatalogRow part : parts) {
      if (part.oid() != identity.primaryIndexOid()) {
        ByteArrayDataInput definition = ByteStreams.newDataInput(part.definition());
        indexes.add(IndexEntry.of(
            part.oid(),
            definition.readLong(),
            DefinitionFormat.readIndex(layout.table(), definition),
            layout));
      }
    }
    return new TableEntry(identity, treeId, layout, indexes, serials);
  }

  private static ChannelEntry channel(CatalogRow row) {
    ByteArrayDataInput in = ByteStreams.newDataInput(row.definition());
    return new ChannelEntry(
        in.readLong(), in.readLong(), DefinitionFormat.readChannel(in), row.owner());
  }

  private static CatalogRow partOf(
      CatalogRow table, long oid, String kind, String name, byte[] definition) {
    return new CatalogRow(
        table.databaseId(),
        oid,
        kind,
        table.schemaOid(),
        name,
        table.owner(),
        List.of(table.oid()),
        definition);
  }

  private static byte[] written(Consumer<ByteArrayDataOutput> writer) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    writer.accept(out);
    return out.toByteArray();
  }
}
