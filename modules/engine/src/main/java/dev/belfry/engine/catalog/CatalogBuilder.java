package dev.belfry.engine.catalog;

import dev.belfry.api.CatalogObject;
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
  private PersistentMap<Long, SequenceCounter> counters;

  CatalogBuilder(Catalog before, List<CatalogChange> steps) {
    this.before = before;
    databases = before.databases;
    trees = before.trees;
    sequences = before.sequences;
    counters = before.counters;
    // A renamed table takes its trees and OIDs along, so every old entry goes before a new one
    // comes.
    steps.forEach(this::makeRoom);
    steps.forEach(this::take);
  }

  Catalog build() {
    return new Catalog(before.objectIds(), databases, trees, sequences, counters, before.lacksRows);
  }

  private void makeRoom(CatalogChange step) {
    if (step instanceof PutTable put && databases.containsKey(put.databaseId())) {
      setTable(database(put.databaseId()), put.table().key(), null);
    } else if (step instanceof DropTable drop) {
      setTable(database(drop.databaseId()), drop.name(), null);
    }
  }

  private void take(CatalogChange step) {
    if (step instanceof CreateDatabase create) {
      long id = create.databaseId();
      databases = databases.with(id, DatabaseEntry.empty(id, create.name()));
      if (!create.isBare()) {
        setObject(id, CatalogObject.PUBLIC_SCHEMA, ObjectRows.publicSchema(id));
      }
      trees = trees.with(id, true);
    } else if (step instanceof DropDatabase drop) {
      dropDatabase(database(drop.databaseId()));
    } else if (step instanceof PutTable put) {
      setTable(database(put.databaseId()), put.table().key(), put.table());
    } else if (step instanceof PutChannel put) {
      setChannel(database(put.databaseId()), put.channel().name(), put.channel());
    } else if (step instanceof PutObject put) {
      setObject(put.row().databaseId(), put.row().oid(), put.row());
    } else if (step instanceof DropObject drop) {
      setObject(drop.databaseId(), drop.oid(), null);
    } else if (step instanceof DropChannel drop) {
      setChannel(database(drop.databaseId()), drop.name(), null);
    }
  }

  private void dropDatabase(DatabaseEntry database) {
    long id = database.id();
    database.channels().all().forEach(channel -> setChannel(database(id), channel.name(), null));
    database.tables().keySet().forEach(name -> setTable(database(id), name, null));
    database.objects().all(DefinedObjects.NONE).forEach(row -> setObject(id, row.oid(), null));
    replacedRows.addAll(ObjectRows.all(database(id)));
    forget(List.of(id));
    databases = databases.with(id, null);
  }

  private void setTable(DatabaseEntry database, String name, @Nullable TableEntry table) {
    TableEntry old = database.tables().get(name);
    if (old != null) {
      replacedRows.addAll(ObjectRows.of(database.id(), old));
      forget(old.treeIds());
      sequences = sequences.with(old.rowIds().id(), null);
    }
    if (table != null) {
      table.treeIds().forEach(id -> trees = trees.with(id, true));
      Sequence rowIds = table.rowIds();
      Sequence earlier = before.sequences.get(rowIds.id());
      if (earlier != null) {
        rowIds.advanceTo(earlier.last()); // One that was read from the log starts at 0.
      }
      sequences = sequences.with(rowIds.id(), rowIds);
    }
    databases = databases.with(database.id(), database.with(name, table));
    if (old != null && before.lacksRows) { // In format 1 they come and go with their table.
      old.serials().values().forEach(oid -> setObject(database.id(), oid, null));
    }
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

  private void setObject(long databaseId, long oid, @Nullable CatalogRow row) {
    DatabaseEntry database = database(databaseId);
    CatalogRow old = database.objects().find(oid, DefinedObjects.NONE).orElse(null);
    if (old != null) {
      replacedRows.add(old);
      if (SequenceEntry.describes(old)) {
        counters = counters.with(SequenceEntry.counterIdOf(old), null);
      }
    }
    if (row != null && SequenceEntry.describes(row)) {
      SequenceCounter fresh = new SequenceCounter(SequenceEntry.of(row));
      long id = SequenceEntry.counterIdOf(row);
      SequenceCounter counter = before.counters.getOrDefault(id, fresh);
      counter.advanceTo(fresh.logged().sequenceId(), fresh.logged().last());
      counters = counters.with(id, counter);
    }
    DefinedObjects objects =
        row == null ? database.objects().without(oid) : database.objects().with(row);
    databases = databases.with(databaseId, database.with(database.channels(), objects));
  }

  private void forget(List<Long> treeIds) {
    replacedTreeIds.addAll(treeIds);
    treeIds.forEach(id -> trees = trees.with(id, null));
  }

  private DatabaseEntry database(long id) {
    return Catalog.existing(databases.get(id));
  }
}
