package dev.belfry.engine.transaction;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.Keys;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.Layer;
import dev.belfry.storage.stage.Trees;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorted entries that a transaction has moved out of the heap, into a built tree. Immutable.
 *
 * @param marked as for a {@link Layer}
 * @param level how many merges it has come through
 * @param filter knows the part of each key that is looked up; null if none is, or memory was short
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Run(
    BulkTree tree,
    boolean marked,
    int level,
    byte[] first,
    byte[] last,
    @Nullable KeyFilter filter) {
  /** A run of a tree that is not empty. */
  static Run of(BulkTree tree, boolean marked, int level, @Nullable KeyFilter filter) {
    try (LeafCursor leaf = tree.tree().cursor()) {
      leaf.seek(new byte[0], 0);
      byte[] first = leaf.key(0);
      leaf.seekLast();
      return new Run(tree, marked, level, first, leaf.key(leaf.count() - 1), filter);
    }
  }

  /** Those of the runs that may have a key, or one that starts with a unique index's part. */
  static List<Run> having(List<Run> runs, byte[] key) {
    List<Run> found = List.of();
    long hash = 0;
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      if (run.spans(key)) {
        hash = hash != 0 ? hash : KeyFilter.hash(key, 0, key.length);
        if (run.filter == null || run.filter.mayHave(hash)) {
          found = found.isEmpty() ? new ArrayList<>(2) : found;
          found.add(run);
        }
      }
    }
    return found;
  }

  static List<Layer> layersOf(List<Run> runs, long stamp) {
    List<Layer> layers = new ArrayList<>(runs.size());
    runs.forEach(run -> layers.add(new Layer(run.tree.tree(), run.marked, stamp)));
    return layers;
  }

  /** What the newest of the runs that has a key says of it; null if none has it. */
  static @Nullable Change find(List<Run> runs, byte[] key, long stamp) {
    List<Run> candidates = having(runs, key);
    for (int i = candidates.size() - 1; i >= 0; i--) {
      Run run = candidates.get(i);
      Layer layer = new Layer(run.tree.tree(), run.marked, stamp);
      byte[] stored = layer.tree().get(key);
      if (stored != null) {
        return new Change(key, layer.decode(stored));
      }
    }
    return null;
  }

  /** Whether it has a key, or one that starts with a unique index's part. */
  boolean has(byte[] key) {
    return spans(key) && Trees.firstKeyWith(tree.tree(), key) != null;
  }

  /** False only if neither has a key that the other has, or that starts one of the other's. */
  boolean mayOverlap(Run other) {
    return !isWhollyBelow(other) && !other.isWhollyBelow(this);
  }

  private boolean isWhollyBelow(Run other) {
    int compared = Math.min(last.length, other.first.length);
    return Keys.compare(last, 0, compared, other.first, 0, compared) < 0;
  }

  private boolean spans(byte[] prefix) {
    int compared = Math.min(first.length, prefix.length);
    return Keys.compare(prefix, 0, prefix.length, last, 0, last.length) <= 0
        && Keys.compare(prefix, 0, prefix.length, first, 0, compared) >= 0;
  }
}
