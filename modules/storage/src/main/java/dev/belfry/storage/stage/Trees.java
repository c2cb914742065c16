package dev.belfry.storage.stage;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Questions that any tree can answer through its cursor. */
public final class Trees {
  private Trees() {}

  /** The exact number of entries, which takes a pass over a tree that has changes on top. */
  public static long count(Tree tree) {
    if (!(tree instanceof OverlayTree || tree instanceof LayeredTree)) {
      return tree.size();
    }
    try (LeafCursor leaf = tree.onePassCursor()) {
      leaf.seek(new byte[0], 0);
      long count = leaf.count();
      for (; leaf.nextLeafId() != LeafCursor.NO_LEAF; count += leaf.count()) {
        leaf.moveTo(leaf.nextLeafId());
      }
      return count;
    }
  }

  /** The first key that starts with these bytes; null if there is none. */
  public static byte @Nullable [] firstKeyWith(Tree tree, byte[] prefix) {
    try (LeafCursor leaf = tree.cursor()) {
      leaf.seek(prefix, prefix.length);
      return firstKeyWith(leaf, prefix);
    }
  }

  /** The same with a cursor that is on some leaf, which is quicker for a series of near keys. */
  public static byte @Nullable [] firstKeyWith(LeafCursor leaf, byte[] prefix) {
    if (leaf.locate(prefix, prefix.length) != 0) {
      leaf.seek(prefix, prefix.length);
    }
    int entry = leaf.lowerBound(prefix, prefix.length, 0, leaf.count());
    for (; entry == leaf.count(); entry = 0) {
      if (!startsWith(leaf.highKey(), prefix)) {
        return null;
      }
      leaf.moveTo(leaf.nextLeafId());
    }
    byte[] key = leaf.key(entry);
    return startsWith(key, prefix) ? key : null;
  }

  static boolean startsWith(byte @Nullable [] key, byte[] prefix) {
    return key != null
        && key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }
}
