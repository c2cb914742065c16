package dev.belfry.engine.catalog;

import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import dev.belfry.spi.index.Update;
import dev.belfry.storage.commit.Metadata;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every database of one version. */
public final class Catalog implements Metadata {
  /** The database that a new data directory has. */
  public static final String FIRST_DATABASE = "belfry";

  private static final long FIRST_DATABASE_ID = 1;

  private final Sequence objectIds;
  private final Map<Long, DatabaseEntry> databases;
  private final Set<Long> treeIds = new HashSet<>();
  private final Map<Long, Sequence> sequences = new HashMap<>();

  private Catalog(Sequence objectIds, Map<Long, DatabaseEntry> databases) {
    this.objectIds = objectIds;
    this.databases = databases;
    sequences.put(objectIds.id(), objectIds);
    for (DatabaseEntry database : databases.values()) {
      treeIds.add(database.id());
      for (ChannelEntry channel : database.channels().all()) {
        treeIds.add(channel.id());
        treeIds.add(channel.subscriptionsTreeId());
      }
      for (TableEntry table : database.tables().values()) {
        treeIds.addAll(table.treeIds());
        table.sequences().values().forEach(sequence -> sequences.put(sequence.id(), sequence));
      }
    }
  }

  public static Catalog of(Version version) {
    return (Catalog) version.metadata();
  }

  /** The newest that has been published. */
  public static Catalog of(Storage storage) {
    return (Catalog) storage.metadata();
  }

  static Catalog withoutDatabases(long lastObjectId) {
    return new Catalog(new Sequence(0, lastObjectId), Map.of());
  }

  /** The catalog of a new data directory. */
  public static Catalog initial() {
    return withoutDatabases(FIRST_DATABASE_ID)
        .with(List.of(new CreateDatabase(FIRST_DATABASE_ID, FIRST_DATABASE)));
  }

  /** The source of ids for databases, trees and sequences, none of which is ever reused. */
  public Sequence objectIds() {
    return objectIds;
  }

  public Collection<DatabaseEntry> databases() {
    return databases.values();
  }

  public Optional<DatabaseEntry> findDatabase(String name) {
    return databases().stream().filter(database -> database.name().equals(name)).findAny();
  }

  public DatabaseEntry database(long id) {
    return existing(databases.get(id));
  }

  @Override
  public Set<Long> treeIds() {
    return treeIds;
  }

  public Catalog with(List<CatalogChange> changes) {
    Map<Long, DatabaseEntry> changed = new HashMap<>(databases);
    Map<Long, Map<String, Optional<ChannelEntry>>> channels = new HashMap<>();
    for (CatalogChange change : changes) {
      if (change instanceof CreateDatabase create) {
        long id = create.databaseId();
        changed.put(id, new DatabaseEntry(id, create.name(), Map.of(), Channels.NONE));
      } else if (change instanceof DropDatabase drop) {
        changed.remove(drop.databaseId());
      } else if (change instanceof PutTable put) {
        changed.compute(
            put.databaseId(), (id, old) -> existing(old).with(put.table().name(), put.table()));
      } else if (change instanceof DropTable drop) {
        changed.compute(drop.databaseId(), (id, old) -> existing(old).with(drop.name(), null));
      } else if (change instanceof PutChannel put) {
        channels
            .computeIfAbsent(put.databaseId(), id -> new HashMap<>())
            .put(put.channel().name(), Optional.of(put.channel()));
      } else if (change instanceof DropChannel drop) {
        channels
            .computeIfAbsent(drop.databaseId(), id -> new HashMap<>())
            .put(drop.name(), Optional.empty());
      }
    }
    channels.forEach((databaseId, ofDatabase) ->
        changed.compute(databaseId, (id, old) -> existing(old).withChannels(ofDatabase)));
    return new Catalog(objectIds, changed);
  }

  @Override
  public Catalog apply(Change change, Update trees) {
    Catalog next = with(((CatalogChanges) change).steps());
    Sets.difference(treeIds, next.treeIds).forEach(trees::drop);
    return next;
  }

  @Override
  public byte[] encode(long commitNumber, Set<Long> unclaimedTreeIds) {
    return CatalogFormat.encode(this, commitNumber, unclaimedTreeIds);
  }

  @Override
  public Change decodeChange(byte[] record, int offset) {
    return new CatalogChanges(CatalogFormat.decodeChanges(record, offset));
  }

  @Override
  public void advanceSequence(long id, long value) {
    Sequence sequence = sequences.get(id);
    if (sequence != null) {
      sequence.advanceTo(value);
    }
  }

  private static DatabaseEntry existing(@Nullable DatabaseEntry database) {
    if (database == null) {
      throw new BelfryException(SqlState.UNKNOWN_DATABASE, "the database has been dropped");
    }
    return database;
  }
}
