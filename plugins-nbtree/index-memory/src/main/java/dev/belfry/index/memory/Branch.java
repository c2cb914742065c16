package dev.belfry.index.memory;

import java.util.Arrays;

/** An inner node. Separator {@code i} is the low key of child {@code i + 1}. */
final class Branch implements Node {
  final byte[][] separators;
  final Node[] children;

  private final long[] leavesBefore;
  private final long size;
  private final long heapBytes;

  Branch(byte[][] separators, Node[] children) {
    this.separators = separators;
    this.children = children;
    leavesBefore = new long[children.length + 1];
    long entries = 0;
    long bytes = 0;
    for (int i = 0; i < children.length; i++) {
      leavesBefore[i + 1] = leavesBefore[i] + children[i].leaves();
      entries += children[i].size();
      bytes += children[i].heapBytes();
    }
    size = entries;
    heapBytes = bytes;
  }

  @Override
  public int count() {
    return children.length;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long leaves() {
    return leavesBefore[children.length];
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  long leavesBefore(int child) {
    return leavesBefore[child];
  }

  /** The child that holds the leaf at this position in the subtree. */
  int childOfLeaf(long position) {
    int found = Arrays.binarySearch(leavesBefore, position);
    return found >= 0 ? found : ~found - 1;
  }

  /** The last child whose low key is below the key or, if inclusive, equal to it. */
  int childOf(byte[] key, int length, boolean inclusive) {
    int low = 0;
    int high = separators.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      byte[] separator = separators[middle];
      int order = Arrays.compareUnsigned(separator, 0, separator.length, key, 0, length);
      if (order < 0 || (order == 0 && inclusive)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** A copy in which the children of {@code run} replace those in {@code [from, to)}. */
  Branch replace(int from, int to, Branch run) {
    return new Branch(
        splice(separators, from, to - 1, run.separators), splice(children, from, to, run.children));
  }

  @Override
  public Branch split() {
    int middle = count() / 2;
    return new Branch(
        new byte[][] {separators[middle - 1]}, new Node[] {part(0, middle), part(middle, count())});
  }

  @Override
  public Branch join(byte[] separator, Node right) {
    return new Branch(new byte[][] {separator}, new Node[] {this, right})
        .replace(1, 2, (Branch) right)
        .replace(0, 1, this);
  }

  Branch part(int from, int to) {
    return new Branch(
        Arrays.copyOfRange(separators, from, to - 1), Arrays.copyOfRange(children, from, to));
  }

  private static <T> T[] splice(T[] array, int from, int to, T[] inserted) {
    T[] result = Arrays.copyOf(array, array.length - (to - from) + inserted.length);
    System.arraycopy(inserted, 0, result, from, inserted.length);
    System.arraycopy(array, to, result, from + inserted.length, array.length - to);
    return result;
  }
}
