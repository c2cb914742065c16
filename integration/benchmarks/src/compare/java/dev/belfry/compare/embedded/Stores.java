package dev.belfry.compare.embedded;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps the turn's store from one workload to the next. */
final class Stores implements AutoCloseable {
  static final Stores OF_TURN = new Stores();

  /** The next key to commit. */
  final AtomicLong commits = new AtomicLong();

  private @Nullable Store current;

  private Stores() {}

  /** Replaces the store by an empty one, which the caller loads. */
  synchronized Store empty() throws Exception {
    close();
    commits.set(0);
    Path directory = Turn.emptyDirectory("store");
    current = switch (Turn.CONTENDER) {
      case "belfry" -> new BelfryStore(directory);
      case "mvstore" -> new H2Store(directory);
      case "lmdb" -> new LmdbStore(directory);
      case "rocksdb" -> new RocksStore(directory);
      case "sqlite" -> new SqliteStore(directory);
      default -> throw new IllegalArgumentException(Turn.CONTENDER + " is not a store");
    };
    return current;
  }

  synchronized Store loaded() throws Exception {
    if (current != null) {
      return current;
    }
    Store store = empty();
    store.load(Turn.ROWS);
    checkAndCache(store);
    return store;
  }

  BelfryStore belfry() throws Exception {
    return (BelfryStore) loaded();
  }

  static void checkAndCache(Store store) throws Exception {
    Turn.expect("the sum of the loaded rows", Rows.sum(Turn.ROWS), store.scan());
  }

  @Override
  public synchronized void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
