package dev.belfry.engine.transaction;

import dev.belfry.spi.index.Tree;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.Layer;
import dev.belfry.storage.stage.LayeredTree;
import dev.belfry.storage.stage.OverlayTree;
import dev.belfry.storage.stage.StagedEntries;
import dev.belfry.storage.stage.Trees;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One {@link StagedTree}'s entries: the recent ones in the heap, over those that have spilled.
 * Immutable.
 *
 * @param runs oldest first
 */
record Writes(StagedEntries recent, List<Run> runs) {
  static final Writes NONE = new Writes(StagedEntries.EMPTY, List.of());

  /** The last change to a key; null if there is none. */
  @Nullable
  Change find(byte[] key, long stamp) {
    Change change = recent.find(key);
    return change != null || runs.isEmpty() ? change : Run.find(runs, key, stamp);
  }

  Tree over(Tree base, long stamp) {
    return OverlayTree.of(
        runs.isEmpty() ? base : LayeredTree.of(base, Run.layersOf(runs, stamp)), recent);
  }

  /** The entry that has a unique key, of which the base with the runs has one at most. */
  byte @Nullable [] entryWith(byte[] uniqueKey, Tree base) {
    byte[] own = recent.firstKeyWith(uniqueKey);
    if (own != null) {
      return own;
    }
    List<Layer> layers = Run.layersOf(Run.having(runs, uniqueKey), Layer.NO_STAMP);
    byte[] older = Trees.firstKeyWith(LayeredTree.of(base, layers), uniqueKey);
    return older == null || recent.find(older) != null ? null : older;
  }
}
