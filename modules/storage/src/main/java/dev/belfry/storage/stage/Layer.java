package dev.belfry.storage.stage;

import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Changes that are kept in a tree of their own.
 *
 * @param marked whether some are deletions. An empty value then stands for a deletion, and every
 *     other value has one more byte at its end, which means nothing.
 * @param stamp the commit number that its rows are read with, or {@link #NO_STAMP}
 */
public record Layer(Tree tree, boolean marked, long stamp) {
  /** Values are read as they are stored. */
  public static final long NO_STAMP = -1;

  /** How long a marked layer's entry for a value of this length is. */
  public static int markedLength(int valueLength) {
    return valueLength + 1;
  }

  static Layer plain(Tree tree) {
    return new Layer(tree, false, NO_STAMP);
  }

  /** The value that a copy of an entry's stands for; null for a deletion. */
  public byte @Nullable [] decode(byte[] stored) {
    int length = lengthOf(stored.length);
    if (length < 0) {
      return null;
    }
    byte[] value = marked ? Arrays.copyOf(stored, length) : stored;
    stampAt(value, 0);
    return value;
  }

  /** The length of the value that an entry stands for; negative for a deletion. */
  int lengthOf(int storedLength) {
    return marked ? storedLength - 1 : storedLength;
  }

  void stampAt(byte[] bytes, int valueOffset) {
    if (stamp != NO_STAMP) {
      TableLayout.stamp(bytes, valueOffset, stamp);
    }
  }
}
