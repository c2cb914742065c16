package dev.belfry.engine.management;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChanges;
import dev.belfry.engine.catalog.CatalogCopy;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.Sequence;
import dev.belfry.engine.plugins.IndexSlot;
import dev.belfry.engine.session.SessionGroup;
import dev.belfry.engine.session.Sessions;
import dev.belfry.spi.log.Leadership;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds, creates and drops databases. Each change is a commit of its own, one at a time. */
public final class Databases {
  /** Holds the users. It opens by its name, and is not listed. */
  public static final String INTERNAL = "belfry.system";

  private record Listing(Catalog catalog, Map<String, Long> ids) {}

  private final IndexSlot index;
  private final Sessions sessions;
  private final MemoryBudget memory;
  private volatile @Nullable Listing listing;

  public Databases(IndexSlot index, Sessions sessions, MemoryBudget memory) {
    this.index = index;
    this.sessions = sessions;
    this.memory = memory;
  }

  public Database get(String name, SessionGroup group) {
    return sessions.handleOf(entry(name), group);
  }

  public List<String> names() {
    return List.copyOf(ids().keySet());
  }

  /** Sorted by name. The same instance while they stay the same. */
  @SuppressWarnings("ReferenceEquality") // a catalog is immutable, and replaced when it changes
  public Map<String, Long> ids() {
    Catalog catalog = Catalog.of(index.latest());
    Listing known = listing;
    if (known == null || known.catalog != catalog) {
      Map<String, Long> ids = new TreeMap<>();
      catalog.databases().forEach(database -> ids.put(database.name(), database.id()));
      ids.remove(INTERNAL);
      boolean isSame = known != null && known.ids.equals(ids);
      known = new Listing(
          catalog, known != null && isSame ? known.ids : Collections.unmodifiableMap(ids));
      listing = known;
    }
    return known.ids;
  }

  public synchronized void create(String name) {
    Leadership leadership = index.latest().leadership();
    checkUnused(name);
    commit(leadership, ids -> new CreateDatabase(ids.next(), name));
  }

  /** Copies the template as of one commit, while its sessions and all other databases go on. */
  public void create(String name, String template, Runnable checkStop) {
    Leadership leadership = index.latest().leadership();
    checkUnused(name);
    AtomicReference<DatabaseEntry> copied = new AtomicReference<>();
    index.run(storage -> {
      try (TreeCopies trees = new TreeCopies(storage, memory, checkStop)) {
        CatalogCopy copy;
        try (Version version = storage.acquire()) {
          Catalog catalog = Catalog.of(version);
          DatabaseEntry source = entry(catalog, template);
          copied.set(source);
          copy = new CatalogCopy(catalog, source, name);
          copy.trees().forEach((treeId, original) -> trees.add(treeId, version.tree(original)));
        }
        Changes changes = new Changes(copy.changes(), copy.sequences(), trees.logged);
        Storage.Mode mode = new Storage.Mode(true, true, checkStop, leadership);
        synchronized (this) {
          checkUnused(name);
          Storage.await(storage.commit(changes, trees.built, () -> null, mode));
        }
      }
    });
    // The template's, since the copy may by now have sessions with temporary schemas of their own.
    TemporarySchemas.sweep(requireNonNull(copied.get()), get(name, new SessionGroup("")));
  }

  private void checkUnused(String name) {
    Database.checkName(name);
    if (Catalog.of(index.latest()).findDatabase(name).isPresent()) {
      throw new BelfryException(
          SqlState.DUPLICATE_DATABASE, "database \"%s\" already exists".formatted(name));
    }
  }

  public synchronized void drop(String name) {
    Leadership leadership = index.latest().leadership();
    DatabaseEntry database = entry(name);
    sessions.excluding(database, () -> commit(leadership, ids -> new DropDatabase(database.id())));
  }

  private DatabaseEntry entry(String name) {
    return entry(Catalog.of(index.latest()), name);
  }

  private static DatabaseEntry entry(Catalog catalog, String name) {
    return catalog
        .findDatabase(name)
        .orElseThrow(() -> new BelfryException(
            SqlState.UNKNOWN_DATABASE, "there is no database \"%s\"".formatted(name)));
  }

  private void commit(@Nullable Leadership leadership, Function<Sequence, CatalogChange> change) {
    index.run(storage -> {
      Sequence ids = Catalog.of(storage).objectIds();
      CatalogChanges catalog = new CatalogChanges(List.of(change.apply(ids)));
      Changes changes =
          new Changes(catalog, List.of(new SequenceValue(ids.id(), ids.last())), List.of());
      Storage.await(
          storage.commit(changes, Map.of(), () -> null, new Storage.Mode(true, true, leadership)));
    });
  }
}
