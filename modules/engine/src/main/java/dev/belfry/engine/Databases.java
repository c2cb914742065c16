package dev.belfry.engine;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.Sequence;
import dev.belfry.engine.commit.Changes;
import dev.belfry.engine.commit.Changes.SequenceValue;
import dev.belfry.engine.commit.Storage;
import dev.belfry.engine.session.Sessions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds, creates and drops databases. Each change is a commit of its own, one at a time. */
final class Databases {
  /** Holds the users. It opens by its name, and is not listed. */
  private static final String INTERNAL = "belfry.system";

  private final IndexSlot index;
  private final Sessions sessions;

  Databases(IndexSlot index, Sessions sessions) {
    this.index = index;
    this.sessions = sessions;
  }

  Database get(String name) {
    return sessions.handleOf(entry(name));
  }

  List<String> names() {
    return index.latest().catalog().databases().stream()
        .map(DatabaseEntry::name)
        .filter(name -> !name.equals(INTERNAL))
        .sorted()
        .toList();
  }

  synchronized Database create(String name) {
    Database.checkName(name);
    if (index.latest().catalog().findDatabase(name).isPresent()) {
      throw new BelfryException(
          SqlState.DUPLICATE_DATABASE, "database \"%s\" already exists".formatted(name));
    }
    commit(ids -> new CreateDatabase(ids.next(), name));
    return get(name);
  }

  synchronized void drop(String name) {
    DatabaseEntry database = entry(name);
    sessions.excluding(database, () -> commit(ids -> new DropDatabase(database.id())));
  }

  private DatabaseEntry entry(String name) {
    return index
        .latest()
        .catalog()
        .findDatabase(name)
        .orElseThrow(() -> new BelfryException(
            SqlState.UNKNOWN_DATABASE, "there is no database \"%s\"".formatted(name)));
  }

  private void commit(Function<Sequence, CatalogChange> change) {
    index.run(storage -> {
      Sequence ids = storage.catalog().objectIds();
      List<CatalogChange> catalog = List.of(change.apply(ids));
      Changes changes =
          new Changes(catalog, List.of(new SequenceValue(ids.id(), ids.last())), List.of());
      Storage.await(storage.commit(changes, Map.of(), () -> null, new Storage.Mode(true, true)));
    });
  }
}
