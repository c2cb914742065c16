package dev.belfry.index.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Entries in key order, each key followed by its value, in one array. */
final class Leaf implements Node {
  /** A longer value has an array of its own, so that changing its neighbours does not copy it. */
  private static final int MAX_INLINE_VALUE_BYTES = 1024;

  /** Cursors may read a word at the start of any key or value. */
  private static final int PADDING_BYTES = 8;

  private static final int NODE_OVERHEAD_BYTES = 128;
  private static final int ENTRY_OVERHEAD_BYTES = 12;

  static final Leaf EMPTY = new Writer(0, 0).finish();

  final byte[] bytes;

  /** Where each entry's key and value start, and then where the last value ends. */
  private final int[] starts;

  private final byte @Nullable [][] largeValues;
  private final long heapBytes;

  private Leaf(byte[] bytes, int[] starts, byte @Nullable [][] largeValues, long largeBytes) {
    this.bytes = bytes;
    this.starts = starts;
    this.largeValues = largeValues;
    this.heapBytes =
        NODE_OVERHEAD_BYTES + bytes.length + (long) ENTRY_OVERHEAD_BYTES * count() + largeBytes;
  }

  @Override
  public int count() {
    return starts.length / 2;
  }

  @Override
  public long size() {
    return count();
  }

  @Override
  public long leaves() {
    return 1;
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  int inlineBytes() {
    return starts[starts.length - 1];
  }

  int keyStart(int entry) {
    return starts[2 * entry];
  }

  int keyEnd(int entry) {
    return starts[2 * entry + 1];
  }

  byte[] key(int entry) {
    return Arrays.copyOfRange(bytes, keyStart(entry), keyEnd(entry));
  }

  byte @Nullable [] largeValue(int entry) {
    return largeValues == null ? null : largeValues[entry];
  }

  int valueLength(int entry) {
    byte[] large = largeValue(entry);
    return large != null ? large.length : keyStart(entry + 1) - keyEnd(entry);
  }

  byte[] value(int entry) {
    byte[] large = largeValue(entry);
    return large != null
        ? large.clone()
        : Arrays.copyOfRange(bytes, keyEnd(entry), keyStart(entry + 1));
  }

  /** How many bytes the keys of two entries share. */
  int sharedBytes(int first, int second) {
    int at = Arrays.mismatch(
        bytes, keyStart(first), keyEnd(first), bytes, keyStart(second), keyEnd(second));
    return at < 0 ? keyEnd(first) - keyStart(first) : at;
  }

  int lowerBound(byte[] key, int length, int from, int to) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Arrays.compareUnsigned(bytes, keyStart(middle), keyEnd(middle), key, 0, length) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The key's entry, or the complement of the place where it would go. */
  int find(byte[] key) {
    int at = lowerBound(key, key.length, 0, count());
    boolean found =
        at < count() && Arrays.equals(bytes, keyStart(at), keyEnd(at), key, 0, key.length);
    return found ? at : ~at;
  }

  /** A copy in which the key has this value, or is absent if the value is null. */
  Leaf with(byte[] key, byte @Nullable [] value) {
    int found = find(key);
    if (found < 0 && value == null) {
      return this;
    }
    int at = found < 0 ? ~found : found;
    int added = value == null ? 0 : key.length + Math.min(value.length, MAX_INLINE_VALUE_BYTES);
    Writer copy = new Writer(count() + 1, inlineBytes() + added).copy(this, 0, at);
    if (value != null) {
      copy.add(key, 0, key.length, value, 0, value.length);
    }
    return copy.copy(this, found < 0 ? at : at + 1, count()).finish();
  }

  @Override
  public Branch split() {
    int middle = count() / 2;
    int start = keyStart(middle);
    byte[] separator =
        Arrays.copyOfRange(bytes, start, start + sharedBytes(middle - 1, middle) + 1);
    return new Branch(
        new byte[][] {separator}, new Node[] {part(0, middle), part(middle, count())});
  }

  @Override
  public Leaf join(byte[] separator, Node right) {
    Leaf other = (Leaf) right;
    return new Writer(count() + other.count(), inlineBytes() + other.inlineBytes())
        .copy(this, 0, count())
        .copy(other, 0, other.count())
        .finish();
  }

  private Leaf part(int from, int to) {
    return new Writer(to - from, keyStart(to) - keyStart(from))
        .copy(this, from, to)
        .finish();
  }

  /** Fills one leaf, in key order. */
  static final class Writer {
    private final byte[] bytes;
    private final int[] starts;
    private byte @Nullable [][] largeValues;
    private long largeBytes;
    private int count;

    Writer(int maxEntries, int maxBytes) {
      bytes = new byte[maxBytes + PADDING_BYTES];
      starts = new int[2 * maxEntries + 1];
    }

    int count() {
      return count;
    }

    boolean hasRoom(int keyLength, int valueLength) {
      int inline = keyLength + Math.min(valueLength, MAX_INLINE_VALUE_BYTES);
      return 2 * count + 1 < starts.length
          && starts[2 * count] + inline + PADDING_BYTES <= bytes.length;
    }

    void add(byte[] key, int keyAt, int keyLength, byte[] value, int valueAt, int valueLength) {
      int end = starts[2 * count];
      System.arraycopy(key, keyAt, bytes, end, keyLength);
      end += keyLength;
      starts[2 * count + 1] = end;
      if (valueLength > MAX_INLINE_VALUE_BYTES) {
        setLarge(count, Arrays.copyOfRange(value, valueAt, valueAt + valueLength));
      } else {
        System.arraycopy(value, valueAt, bytes, end, valueLength);
        end += valueLength;
      }
      starts[2 * ++count] = end;
    }

    Writer copy(Leaf source, int from, int to) {
      int start = source.keyStart(from);
      int shift = starts[2 * count] - start;
      System.arraycopy(source.bytes, start, bytes, start + shift, source.keyStart(to) - start);
      for (int entry = from; entry < to; entry++) {
        byte[] large = source.largeValue(entry);
        if (large != null) {
          setLarge(count, large);
        }
        starts[2 * count + 1] = source.keyEnd(entry) + shift;
        starts[2 * ++count] = source.keyStart(entry + 1) + shift;
      }
      return this;
    }

    Leaf finish() {
      int length = starts[2 * count] + PADDING_BYTES;
      return new Leaf(
          length == bytes.length ? bytes : Arrays.copyOf(bytes, length),
          2 * count + 1 == starts.length ? starts : Arrays.copyOf(starts, 2 * count + 1),
          largeValues,
          largeBytes);
    }

    private void setLarge(int entry, byte[] value) {
      if (largeValues == null) {
        largeValues = new byte[starts.length / 2][];
      }
      largeValues[entry] = value;
      largeBytes += value.length;
    }
  }
}
