package dev.belfry.scan;

import dev.belfry.spi.index.Store;
import java.util.Arrays;

/**
 * A reusable byte string that divides keys into those below it and the rest. It need not be a key.
 */
final class KeyBound {
  /** Below every key. */
  static final byte[] BOTTOM = {};

  /** Above every key, and recognized by identity. */
  static final byte[] TOP = new byte[Store.MAX_KEY_BYTES + 1];

  private static final byte LAST_BYTE = (byte) 0xff;
  private static final int FIRST_CAPACITY = 32;

  static {
    Arrays.fill(TOP, LAST_BYTE);
  }

  private byte[] own = new byte[FIRST_CAPACITY];
  private byte[] bytes = own;
  private int length;

  /** The lowest cut above every key that starts with {@code prefix}. */
  static byte[] after(byte[] prefix) {
    KeyBound cut = new KeyBound();
    cut.set(prefix, prefix.length);
    cut.passPrefix();
    return cut.toArray();
  }

  static byte[] min(byte[] a, byte[] b) {
    return Arrays.compareUnsigned(a, b) <= 0 ? a : b;
  }

  static byte[] max(byte[] a, byte[] b) {
    return Arrays.compareUnsigned(a, b) >= 0 ? a : b;
  }

  /** Compares like {@link Arrays#compareUnsigned}, whose set-up outweighs a typical column. */
  static int compare(byte[] key, int from, int to, byte[] other) {
    int common = Math.min(to - from, other.length);
    for (int i = 0; i < common; i++) {
      if (key[from + i] != other[i]) {
        return Byte.compareUnsigned(key[from + i], other[i]);
      }
    }
    return to - from - other.length;
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  byte[] toArray() {
    return bytes == TOP ? TOP : Arrays.copyOf(bytes, length);
  }

  int compareTo(byte[] other) {
    return Arrays.compareUnsigned(bytes, 0, length, other, 0, other.length);
  }

  boolean startsWith(byte[] prefix) {
    return length >= prefix.length
        && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
  }

  /** Becomes the first {@code size} bytes of a key. */
  void set(byte[] key, int size) {
    length = 0;
    append(key, size);
  }

  void append(byte[] more) {
    append(more, more.length);
  }

  void append(byte[] more, int size) {
    if (own.length < length + size) {
      own = Arrays.copyOf(own, 2 * (length + size));
    }
    System.arraycopy(more, 0, own, length, size);
    bytes = own;
    length += size;
  }

  /** Moves above every key that starts with this cut. Nothing may be appended afterwards. */
  void passPrefix() {
    while (length > 0 && own[length - 1] == LAST_BYTE) {
      length--;
    }
    if (length == 0) {
      bytes = TOP;
      length = TOP.length;
    } else {
      own[length - 1]++;
    }
  }

  /**
   * Adds 1 or -1 to the number in the last {@code width} bytes. Returns false, and changes nothing,
   * if the result would not fit.
   */
  boolean add(int width, int one) {
    byte exhausted = one > 0 ? LAST_BYTE : 0;
    for (int at = length - 1; at >= length - width; at--) {
      if (own[at] != exhausted) {
        own[at] = (byte) (own[at] + one);
        Arrays.fill(own, at + 1, length, (byte) ~exhausted);
        return true;
      }
    }
    return false;
  }
}
