package dev.belfry.engine.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.spi.index.Update;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Metadata;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every database of one version: what the rows of the catalog's tree say, ready for use. */
public final class Catalog implements Metadata {
  /** The database that a new data directory has. */
  public static final String FIRST_DATABASE = "belfry";

  private static final long FIRST_DATABASE_ID = 1;

  final PersistentMap<Long, DatabaseEntry> databases;

  /** Used as a set of tree ids. */
  final PersistentMap<Long, Boolean> trees;

  /** Those of object ids and row ids. */
  final PersistentMap<Long, Sequence> sequences;

  final PersistentMap<Long, SequenceCounter> counters;

  /** Whether its tree has yet to be filled, as in a new directory or one of format 1. */
  final boolean lacksRows;

  private final Sequence objectIds;

  Catalog(
      Sequence objectIds,
      PersistentMap<Long, DatabaseEntry> databases,
      PersistentMap<Long, Boolean> trees,
      PersistentMap<Long, Sequence> sequences,
      PersistentMap<Long, SequenceCounter> counters,
      boolean lacksRows) {
    this.counters = counters;
    this.objectIds = objectIds;
    this.databases = databases;
    this.trees = trees;
    this.sequences = sequences;
    this.lacksRows = lacksRows;
  }

  public static Catalog of(Version version) {
    return (Catalog) version.metadata();
  }

  /** The newest that has been published. */
  public static Catalog of(Storage storage) {
    return (Catalog) storage.metadata();
  }

  static Catalog withoutDatabases(long lastObjectId, boolean lacksRows) {
    Sequence objectIds = new Sequence(0, lastObjectId);
    return new Catalog(
        objectIds,
        PersistentMap.empty(),
        PersistentMap.<Long, Boolean>empty().with(CatalogRow.TREE_ID, true),
        PersistentMap.<Long, Sequence>empty().with(objectIds.id(), objectIds),
        PersistentMap.empty(),
        lacksRows);
  }

  /** The catalog of a new data directory. */
  static Catalog initial() {
    return withoutDatabases(FIRST_DATABASE_ID, true)
        .with(List.of(new CreateDatabase(FIRST_DATABASE_ID, FIRST_DATABASE)));
  }

  /** The source of ids for databases, trees and sequences, none of which is ever reused. */
  public Sequence objectIds() {
    return objectIds;
  }

  public @Nullable SequenceCounter counter(long id) {
    return counters.get(id);
  }

  public Collection<DatabaseEntry> databases() {
    return databases.values();
  }

  public Optional<DatabaseEntry> findDatabase(String name) {
    return databases().stream().filter(database -> database.name().equals(name)).findAny();
  }

  public @Nullable DatabaseEntry findDatabase(long id) {
    return databases.get(id);
  }

  public DatabaseEntry database(long id) {
    return existing(databases.get(id));
  }

  @Override
  public Set<Long> treeIds() {
    return trees.keySet();
  }

  public Catalog with(List<CatalogChange> steps) {
    return new CatalogBuilder(this, steps).build();
  }

  @Override
  public Catalog apply(Change change, Update store) {
    CatalogChanges changes = (CatalogChanges) change;
    CatalogBuilder builder = new CatalogBuilder(this, changes.steps());
    Catalog next = builder.build();
    builder.replacedTreeIds.stream().filter(id -> !next.trees.containsKey(id)).forEach(store::drop);
    if (!lacksRows) {
      builder.replacedRows.forEach(row -> store.delete(CatalogRow.TREE_ID, row.key()));
      write(changes.rows(next), store);
    }
    return next;
  }

  @Override
  public Catalog upgrade(Update store) {
    if (!lacksRows) {
      return this;
    }
    databases().forEach(database -> write(ObjectRows.all(database), store));
    return new Catalog(objectIds, databases, trees, sequences, counters, false);
  }

  @Override
  public void advanceSequence(long id, long value) {
    Sequence sequence = sequences.get(id);
    if (sequence != null) {
      sequence.advanceTo(value);
    }
    SequenceCounter counter = counter(SequenceCounter.idOf(id));
    if (counter != null) {
      counter.advanceTo(id, value);
    }
  }

  @Override
  public List<SequenceValue> positionsForNewLeader() {
    return counters.values().stream()
        .map(counter -> counter.logged().prevailing())
        .toList();
  }

  @Override
  public byte[] encode(long commitNumber, Set<Long> unclaimedTreeIds) {
    return CatalogFormat.encode(this, commitNumber, unclaimedTreeIds);
  }

  @Override
  public Change decodeChange(byte[] record, int offset) {
    return new CatalogChanges(CatalogFormat.decodeChanges(record, offset));
  }

  static DatabaseEntry existing(@Nullable DatabaseEntry database) {
    if (database == null) {
      throw new BelfryException(SqlState.UNKNOWN_DATABASE, "the database has been dropped");
    }
    return database;
  }

  private static void write(List<CatalogRow> rows, Update store) {
    rows.forEach(row -> store.put(CatalogRow.TREE_ID, row.key(), row.value()));
  }
}
