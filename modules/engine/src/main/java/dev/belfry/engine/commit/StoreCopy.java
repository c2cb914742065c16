package dev.belfry.engine.commit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;

/** A store that is being filled to take another's place. For one thread. */
final class StoreCopy implements AutoCloseable {
  private static final int ENTRIES_PER_REPORT = 1 << 14;

  private Version newest;

  private StoreCopy(Version newest) {
    this.newest = newest;
  }

  /** Copies a version into an empty store. {@code progress} may throw to cancel. */
  static StoreCopy of(Version source, OpenStore target, DoubleConsumer progress) {
    long total = source.catalog().treeIds().stream()
        .mapToLong(id -> source.tree(id).size())
        .sum();
    long[] copied = {0};
    Runnable count = () -> {
      if (++copied[0] % ENTRIES_PER_REPORT == 0) {
        progress.accept((double) copied[0] / total);
      }
    };
    Map<Long, BulkTree> trees = new HashMap<>();
    try (Version empty = labelledLike(source, target)) {
      for (long treeId : source.catalog().treeIds()) {
        trees.put(treeId, BulkTree.copyOf(source.tree(treeId), target, count));
      }
      trees.values().forEach(tree -> tree.built.flush());
      NextVersion next = new NextVersion(empty);
      next.attach(trees);
      return new StoreCopy(next.finish());
    } finally {
      trees.values().forEach(BulkTree::close);
    }
  }

  /** Applies the commits that follow, and returns how many they were. */
  int apply(List<byte[]> records) {
    newest = Recovery.replayOnto(newest, records);
    newest.home.store.ensureRoom();
    return records.size();
  }

  void checkpoint() {
    newest.home.store.checkpoint(newest.snapshot, newest.metadata());
  }

  /** The caught-up store's version, with the very catalog that running transactions know. */
  Version successorOf(Version live) {
    return labelledLike(live, newest.home);
  }

  @Override
  public void close() {
    newest.close();
  }

  private static Version labelledLike(Version model, OpenStore home) {
    return new Version(home, home.store.snapshot(), model.commitNumber(), model.catalog());
  }
}
