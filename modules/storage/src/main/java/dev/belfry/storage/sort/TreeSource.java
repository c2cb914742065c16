package dev.belfry.storage.sort;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;

/** A tree's entries, each at the start of its array. */
public final class TreeSource extends EntrySource {
  private final LeafCursor leaf;
  private final byte[] from;
  private int entry = -1;

  public TreeSource(Tree tree) {
    this(tree.onePassCursor(), new byte[0]);
  }

  /** Those from a key on, for a caller that reads a few and will be back. */
  public TreeSource(Tree tree, byte[] from) {
    this(tree.cursor(), from);
  }

  private TreeSource(LeafCursor leaf, byte[] from) {
    this.leaf = leaf;
    this.from = from;
    bytes = new byte[Store.MAX_KEY_BYTES];
  }

  @Override
  public boolean next() {
    if (entry++ < 0) {
      leaf.seek(from, from.length);
      entry = leaf.lowerBound(from, from.length, 0, leaf.count());
    }
    for (; entry >= leaf.count(); entry = 0) {
      if (leaf.nextLeafId() == LeafCursor.NO_LEAF) {
        return false;
      }
      leaf.moveTo(leaf.nextLeafId());
    }
    int prefixLength = leaf.prefixLength();
    keyLength = prefixLength + leaf.suffixLength(entry);
    valueLength = leaf.valueLength(entry);
    if (bytes.length < keyLength + valueLength) {
      bytes = new byte[keyLength + valueLength];
    }
    byte[] page = leaf.bytes();
    System.arraycopy(page, leaf.prefixOffset(), bytes, 0, prefixLength);
    System.arraycopy(page, leaf.suffixOffset(entry), bytes, prefixLength, keyLength - prefixLength);
    int valueOffset = leaf.valueOffset(entry);
    if (valueOffset < 0) {
      System.arraycopy(leaf.value(entry), 0, bytes, keyLength, valueLength);
    } else {
      System.arraycopy(page, valueOffset, bytes, keyLength, valueLength);
    }
    return true;
  }

  @Override
  public void close() {
    leaf.close();
  }
}
