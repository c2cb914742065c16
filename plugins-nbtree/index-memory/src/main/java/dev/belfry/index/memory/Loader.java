package dev.belfry.index.memory;

import dev.belfry.spi.index.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a tree bottom-up from entries in ascending order. */
final class Loader {
  private final TreeEditor shape;
  private final List<byte[]> separators = new ArrayList<>();
  private final List<Node> leaves = new ArrayList<>();
  private final byte[] lastKey = new byte[Store.MAX_KEY_BYTES];
  private int lastKeyLength = -1;
  private Leaf.Writer leaf;
  private long heapBytes;

  Loader(TreeEditor shape) {
    this.shape = shape;
    leaf = new Leaf.Writer(shape.leafEntries(), TreeEditor.LEAF_BYTES);
  }

  /** About how much heap the finished leaves take. */
  long heapBytes() {
    return heapBytes;
  }

  void add(byte[] bytes, int offset, int keyLength, int valueLength) {
    int keyEnd = offset + keyLength;
    if (lastKeyLength >= 0
        && Arrays.compareUnsigned(lastKey, 0, lastKeyLength, bytes, offset, keyEnd) >= 0) {
      throw new IllegalArgumentException("the keys of a build must be strictly ascending");
    }
    if (!leaf.hasRoom(keyLength, valueLength)) {
      int shared = Arrays.mismatch(lastKey, 0, lastKeyLength, bytes, offset, keyEnd);
      separators.add(Arrays.copyOfRange(bytes, offset, offset + shared + 1));
      endLeaf();
      leaf = new Leaf.Writer(shape.leafEntries(), TreeEditor.LEAF_BYTES);
    }
    leaf.add(bytes, offset, keyLength, bytes, keyEnd, valueLength);
    System.arraycopy(bytes, offset, lastKey, 0, keyLength);
    lastKeyLength = keyLength;
  }

  Node finish() {
    endLeaf();
    Branch level = new Branch(separators.toArray(byte[][]::new), leaves.toArray(Node[]::new));
    while (level.count() > 1) {
      level = grouped(level);
    }
    return level.children[0];
  }

  private void endLeaf() {
    Leaf finished = leaf.finish();
    leaves.add(finished);
    heapBytes += finished.heapBytes();
  }

  private Branch grouped(Branch level) {
    int fanOut = shape.fanOut();
    Node[] groups = new Node[(level.count() + fanOut - 1) / fanOut];
    byte[][] between = new byte[groups.length - 1][];
    for (int i = 0; i < groups.length; i++) {
      groups[i] = level.part(i * fanOut, Math.min(level.count(), (i + 1) * fanOut));
      if (i > 0) {
        between[i - 1] = level.separators[i * fanOut - 1];
      }
    }
    return new Branch(between, groups);
  }
}
