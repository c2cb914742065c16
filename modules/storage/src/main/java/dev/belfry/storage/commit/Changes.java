package dev.belfry.storage.commit;

import dev.belfry.storage.stage.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one commit does, which is what its log record says.
 *
 * @param deltas changes too large for the log, whose trees are committed along with it
 */
public record Changes(
    Metadata.@Nullable Change metadata,
    List<SequenceValue> sequences,
    List<TreeChanges> trees,
    List<Delta> deltas) {
  public Changes(
      Metadata.@Nullable Change metadata, List<SequenceValue> sequences, List<TreeChanges> trees) {
    this(metadata, sequences, trees, List.of());
  }

  /**
   * For a store that catches up with the one in use, whose sequences it shares and must not undo.
   */
  Changes withoutPrevailing() {
    List<SequenceValue> rising = sequences.stream()
        .filter(one -> !SequenceValue.prevails(one.sequenceId()))
        .toList();
    return new Changes(metadata, rising, trees, deltas);
  }

  /** Whether it adds no entry to any tree, so that a store that is too full can still take it. */
  boolean onlyRemoves() {
    for (TreeChanges tree : trees) {
      for (Change change : tree.changes()) {
        if (change.value() != null) {
          return false;
        }
      }
    }
    return true;
  }

  /** The highest number that a sequence had given out. */
  public record SequenceValue(long sequenceId, long last) {
    /** The same as a new leader logs it: it replaces a position that seems to be further on. */
    public SequenceValue prevailing() {
      return new SequenceValue(sequenceId | Long.MIN_VALUE, last);
    }

    public static boolean prevails(long sequenceId) {
      return sequenceId < 0;
    }
  }

  /** One tree's changes. The values of a tree that holds rows get the commit's number. */
  public record TreeChanges(long treeId, boolean holdsRows, List<Change> changes) {}
}
