package dev.belfry.index.memory;

import dev.belfry.spi.index.LeafCursor;
import org.jspecify.annotations.Nullable;

/** A cursor for which a leaf's id is its position in the tree, so that no links are stored. */
final class MemoryCursor implements LeafCursor {
  private final Node root;
  private final Runnable checkOpen;

  private Leaf leaf = Leaf.EMPTY;
  private long position;
  private int prefixLength;
  private byte @Nullable [] low;
  private byte @Nullable [] high;

  MemoryCursor(Node root, Runnable checkOpen) {
    this.root = root;
    this.checkOpen = checkOpen;
  }

  @Override
  public void seek(byte[] key, int length) {
    descend(branch -> branch.childOf(key, length, true));
  }

  @Override
  public void seekBefore(byte[] key, int length) {
    descend(branch -> branch.childOf(key, length, false));
  }

  @Override
  public void seekLast() {
    descend(branch -> branch.count() - 1);
  }

  @Override
  public void moveTo(long leafId) {
    descend(branch -> branch.childOfLeaf(leafId - position));
  }

  private void descend(Route route) {
    checkOpen.run();
    position = 0;
    low = null;
    high = null;
    Node node = root;
    while (node instanceof Branch branch) {
      int child = route.childOf(branch);
      position += branch.leavesBefore(child);
      low = child > 0 ? branch.separators[child - 1] : low;
      high = child < branch.separators.length ? branch.separators[child] : high;
      node = branch.children[child];
    }
    leaf = (Leaf) node;
    prefixLength = leaf.count() < 2 ? 0 : leaf.sharedBytes(0, leaf.count() - 1);
  }

  @Override
  public long leafId() {
    return position;
  }

  @Override
  public long nextLeafId() {
    return high == null ? NO_LEAF : position + 1;
  }

  @Override
  public long previousLeafId() {
    return low == null ? NO_LEAF : position - 1;
  }

  @Override
  public byte @Nullable [] lowKey() {
    return low == null ? null : low.clone();
  }

  @Override
  public byte @Nullable [] highKey() {
    return high == null ? null : high.clone();
  }

  @Override
  public int locate(byte[] key, int length) {
    return LeafCursor.locateBetween(low, high, key, length);
  }

  @Override
  public int count() {
    return leaf.count();
  }

  @Override
  public int lowerBound(byte[] key, int length, int from, int to) {
    return leaf.lowerBound(key, length, from, to);
  }

  @Override
  public byte[] bytes() {
    return leaf.bytes;
  }

  @Override
  public int prefixOffset() {
    return 0;
  }

  @Override
  public int prefixLength() {
    return prefixLength;
  }

  @Override
  public int suffixOffset(int entry) {
    return leaf.keyStart(entry) + prefixLength;
  }

  @Override
  public int suffixLength(int entry) {
    return leaf.keyEnd(entry) - suffixOffset(entry);
  }

  @Override
  public int valueOffset(int entry) {
    return leaf.largeValue(entry) == null ? leaf.keyEnd(entry) : -1;
  }

  @Override
  public int valueLength(int entry) {
    return leaf.valueLength(entry);
  }

  @Override
  public byte[] value(int entry) {
    return leaf.value(entry);
  }

  @Override
  public void close() {
    leaf = Leaf.EMPTY;
  }

  private interface Route {
    int childOf(Branch branch);
  }
}
