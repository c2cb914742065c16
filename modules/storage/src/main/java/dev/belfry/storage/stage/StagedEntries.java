package dev.belfry.storage.stage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tree's staged changes in key order, addressable by rank. It is an immutable weight-balanced
 * tree: each instance is a node, and {@link #with} copies only the path to the key.
 */
public final class StagedEntries {
  public static final StagedEntries EMPTY = new StagedEntries();

  /** Hirai and Yamamoto's (3, 2), the one integer pair for which such a tree stays balanced. */
  private static final int MAX_IMBALANCE = 3;

  private static final int SINGLE_ROTATION_RATIO = 2;

  /** Receives changes in key order. */
  public interface Visitor {
    void visit(Change change);
  }

  private final Change change;
  private final StagedEntries left;
  private final StagedEntries right;
  private final int size;

  private StagedEntries() {
    change = new Change(new byte[0], null);
    left = this;
    right = this;
    size = 0;
  }

  private StagedEntries(StagedEntries left, Change change, StagedEntries right) {
    this.change = change;
    this.left = left;
    this.right = right;
    this.size = left.size + 1 + right.size;
  }

  public int size() {
    return size;
  }

  /** These changes and one more, which replaces any to the same key. */
  public StagedEntries with(Change added) {
    if (size == 0) {
      return new StagedEntries(this, added, this);
    }
    int order = Arrays.compareUnsigned(added.key(), change.key());
    if (order == 0) {
      return new StagedEntries(left, added, right);
    }
    return order < 0
        ? balanced(left.with(added), change, right)
        : balanced(left, change, right.with(added));
  }

  /** The change to a key, or null if there is none. */
  public @Nullable Change find(byte[] key) {
    StagedEntries node = nodeOf(key);
    return node.size == 0 ? null : node.change;
  }

  /** The first key that starts with these bytes and is not deleted; null if there is none. */
  public byte @Nullable [] firstKeyWith(byte[] prefix) {
    for (int rank = rank(prefix, prefix.length); rank < size; rank++) {
      Change next = at(rank);
      if (!Trees.startsWith(next.key(), prefix)) {
        return null;
      }
      if (next.value() != null) {
        return next.key();
      }
    }
    return null;
  }

  private StagedEntries nodeOf(byte[] key) {
    StagedEntries node = this;
    while (node.size > 0) {
      int order = Arrays.compareUnsigned(key, node.change.key());
      if (order == 0) {
        return node;
      }
      node = order < 0 ? node.left : node.right;
    }
    return node;
  }

  /** The number of changes whose keys are below the first {@code length} bytes of {@code key}. */
  int rank(byte[] key, int length) {
    int rank = 0;
    StagedEntries node = this;
    while (node.size > 0) {
      byte[] here = node.change.key();
      if (Arrays.compareUnsigned(here, 0, here.length, key, 0, length) < 0) {
        rank += node.left.size + 1;
        node = node.right;
      } else {
        node = node.left;
      }
    }
    return rank;
  }

  /** The change that {@code rank} others precede. */
  Change at(int rank) {
    if (rank == left.size) {
      return change;
    }
    return rank < left.size ? left.at(rank) : right.at(rank - left.size - 1);
  }

  public List<Change> toList() {
    List<Change> changes = new ArrayList<>(size);
    forEach(changes::add);
    return changes;
  }

  public void forEach(Visitor visitor) {
    forEach(0, size, visitor);
  }

  /** Visits the changes that were added to {@code older} to make these, skipping shared nodes. */
  public void forEachSince(StagedEntries older, Visitor visitor) {
    if (size == 0) {
      return;
    }
    StagedEntries counterpart = older.nodeOf(change.key());
    if (counterpart != this) {
      left.forEachSince(older, visitor);
      if (counterpart.change != change) {
        visitor.visit(change);
      }
      right.forEachSince(older, visitor);
    }
  }

  /** Visits the changes with ranks in {@code [from, to)}. */
  void forEach(int from, int to, Visitor visitor) {
    if (size == 0 || to <= 0 || from >= size) {
      return;
    }
    left.forEach(from, to, visitor);
    if (from <= left.size && left.size < to) {
      visitor.visit(change);
    }
    right.forEach(from - left.size - 1, to - left.size - 1, visitor);
  }

  private int weight() {
    return size + 1;
  }

  private static StagedEntries balanced(StagedEntries left, Change change, StagedEntries right) {
    if (right.weight() > MAX_IMBALANCE * left.weight()) {
      StagedEntries inner = right.left;
      return inner.weight() < SINGLE_ROTATION_RATIO * right.right.weight()
          ? new StagedEntries(new StagedEntries(left, change, inner), right.change, right.right)
          : new StagedEntries(
              new StagedEntries(left, change, inner.left),
              inner.change,
              new StagedEntries(inner.right, right.change, right.right));
    }
    if (left.weight() > MAX_IMBALANCE * right.weight()) {
      StagedEntries inner = left.right;
      return inner.weight() < SINGLE_ROTATION_RATIO * left.left.weight()
          ? new StagedEntries(left.left, left.change, new StagedEntries(inner, change, right))
          : new StagedEntries(
              new StagedEntries(left.left, left.change, inner.left),
              inner.change,
              new StagedEntries(inner.right, change, right));
    }
    return new StagedEntries(left, change, right);
  }
}
