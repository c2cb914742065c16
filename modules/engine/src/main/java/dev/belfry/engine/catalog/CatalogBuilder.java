package dev.belfry.engine.catalog;

import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropObject;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutObject;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a catalog through some steps, at the cost of what they change. */
final class CatalogBuilder {
  /** The trees and rows of whatever a step has replaced or dropped. Some may be in use still. */
  final List<Long> replacedTreeIds = new ArrayList<>();

  final List<CatalogRow> replacedRows = new ArrayList<>();

  private final Catalog before;
  private PersistentMap<Long, DatabaseEntry> databases;
  private PersistentMap<Long, Boolean> trees;
  private PersistentMap<Long, Sequence> sequences;

  CatalogBuilder(Catalog before, List<CatalogChange> steps) {
    this.before = before;
    databases = before.databases;
    trees = before.trees;
    sequences = before.sequences;
    steps.forEach(this::take);
  }

  Catalog build() {
    return new Catalog(before.objectIds(), databases, trees, sequences, before.lacksRows);
  }

  private void take(CatalogChange step) {
    if (step instanceof CreateDatabase create) {
      long id = create.databaseId();
      databases = databases.with(id, DatabaseEntry.empty(id, create.name()));
      trees = trees.with(id, true);
    } else if (step instanceof DropDatabase drop) {
      dropDatabase(database(drop.databaseId()));
    } else if (step instanceof PutTable put) {
      setTable(database(put.databaseId()), put.table().name(), put.table());
    } else if (step instanceof DropTable drop) {
      setTable(database(drop.databaseId()), drop.name(), null);
    } else if (step instanceof PutChannel put) {
      setChannel(database(put.databaseId()), put.channel().name(), put.channel());
    } else if (step instanceof PutObject put) {
      DatabaseEntry database = database(put.row().databaseId());
      setObjects(database, database.objects().with(put.row()));
    } else if (step instanceof DropObject drop) {
      DatabaseEntry database = database(drop.databaseId());
      database.objects().find(drop.oid(), DefinedObjects.NONE).ifPresent(replacedRows::add);
      setObjects(database, database.objects().without(drop.oid()));
    } else if (step instanceof DropChannel drop) {
      setChannel(database(drop.databaseId()), drop.name(), null);
    }
  }

  private void dropDatabase(DatabaseEntry database) {
    long id = database.id();
    database.channels().all().forEach(channel -> setChannel(database(id), channel.name(), null));
    database.tables().keySet().forEach(name -> setTable(database(id), name, null));
    replacedRows.addAll(ObjectRows.all(database(id)));
    forget(List.of(id));
    databases = databases.with(id, null);
  }

  private void setTable(DatabaseEntry database, String name, @Nullable TableEntry table) {
    TableEntry old = database.tables().get(name);
    if (old != null) {
      replacedRows.addAll(ObjectRows.of(database.id(), old));
      forget(old.treeIds());
      old.sequences().values().forEach(gone -> sequences = sequences.with(gone.id(), null));
    }
    if (table != null) {
      table.treeIds().forEach(id -> trees = trees.with(id, true));
      for (Sequence sequence : table.sequences().values()) {
        Sequence earlier = before.sequences.get(sequence.id());
        if (earlier != null) {
          sequence.advanceTo(earlier.last()); // One that was read from the log starts at 0.
        }
        sequences = sequences.with(sequence.id(), sequence);
      }
    }
    databases = databases.with(database.id(), database.with(name, table));
  }

  private void setChannel(DatabaseEntry database, String name, @Nullable ChannelEntry channel) {
    ChannelEntry old = database.channels().find(name);
    if (old != null) {
      replacedRows.add(ObjectRows.of(database.id(), old, database.tables()::get));
      forget(old.treeIds());
    }
    if (channel != null) {
      channel.treeIds().forEach(id -> trees = trees.with(id, true));
    }
    databases = databases.with(database.id(), database.withChannel(name, channel));
  }

  private void setObjects(DatabaseEntry database, DefinedObjects objects) {
    databases = databases.with(database.id(), database.with(database.channels(), objects));
  }

  private void forget(List<Long> treeIds) {
    replacedTreeIds.addAll(treeIds);
    treeIds.forEach(id -> trees = trees.with(id, null));
  }

  private DatabaseEntry database(long id) {
    return Catalog.existing(databases.get(id));
  }
}
