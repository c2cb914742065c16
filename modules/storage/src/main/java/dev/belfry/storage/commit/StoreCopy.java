package dev.belfry.storage.commit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleConsumer;

/**
 * A store that is being filled to take another's place. For one thread. Its plugin is called on
 * other threads, so that one which hangs holds none of the swap's locks.
 */
final class StoreCopy implements AutoCloseable {
  private static final int ENTRIES_PER_REPORT = 1 << 14;

  private final OpenStore target;
  private Version newest;

  private StoreCopy(Version newest) {
    this.target = newest.home;
    this.newest = newest;
  }

  /** Copies a version into an empty store. {@code progress} may throw to cancel. */
  static StoreCopy of(Version source, OpenStore target, DoubleConsumer progress) {
    CompletableFuture<Version> copied = new CompletableFuture<>();
    source.retain(); // for a copy that is cancelled, until it notices
    target.retain();
    try {
      var unused = target.watchdog.callCancellably(caller -> {
        try (source;
            target) {
          return copied.complete(
              copy(source, target, share -> caller.execute(() -> progress.accept(share))));
        }
      });
    } catch (RuntimeException | Error e) {
      var unused = copied.thenAcceptAsync(Version::close);
      throw e;
    }
    return new StoreCopy(copied.join());
  }

  private static Version copy(Version source, OpenStore target, DoubleConsumer progress) {
    long total =
        source.treeIds().stream().mapToLong(id -> source.stored(id).size()).sum();
    long[] copied = {0};
    Runnable count = () -> {
      target.watchdog.noteProgress();
      if (++copied[0] % ENTRIES_PER_REPORT == 0) {
        progress.accept((double) copied[0] / total);
      }
    };
    Map<Long, BulkTree> trees = new HashMap<>();
    try (Version empty = labelledLike(source, target)) {
      for (long treeId : source.treeIds()) {
        trees.put(treeId, BulkTree.copyOf(source.stored(treeId), target, count));
      }
      trees.values().forEach(tree -> tree.built.flush());
      NextVersion next = new NextVersion(empty);
      next.attach(trees);
      return next.finish();
    } finally {
      trees.values().forEach(BulkTree::close);
    }
  }

  /** Applies the commits that follow, and returns how many they were. */
  int apply(List<byte[]> records) {
    Version base = newest;
    base.retain(); // a replay that was left behind may yet close it
    newest = target.watchdog.callAside(() -> replay(base, records));
    base.close();
    target.watchdog.runAside(target.store::ensureRoom);
    return records.size();
  }

  void checkpoint() {
    Version saved = newest;
    target.watchdog.runAside(() -> target.store.checkpoint(saved.snapshot, saved.encodeMetadata()));
  }

  /** The caught-up store's version, with the very metadata that running transactions know. */
  Version successorOf(Version live) {
    return target.watchdog.callAside(() -> labelledLike(live, target));
  }

  @Override
  public void close() {
    newest.close();
  }

  /** Closes {@code base}, whether or not it succeeds. */
  private static Version replay(Version base, List<byte[]> records) {
    try {
      return Recovery.replayOnto(base, records, Changes::withoutPrevailing);
    } catch (RuntimeException | Error e) {
      base.close();
      throw e;
    }
  }

  /** It has no deltas, because a tree is copied as it is read: with them laid over it. */
  private static Version labelledLike(Version model, OpenStore home) {
    return new Version(
        home,
        home.store.snapshot(),
        model.commitNumber(),
        model.metadata(),
        model.unclaimedTreeIds,
        List.of());
  }
}
