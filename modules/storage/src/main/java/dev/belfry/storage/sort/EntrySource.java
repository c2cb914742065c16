package dev.belfry.storage.sort;

import java.util.Arrays;

/**
 * Entries in key order, one at a time. The current one lies in {@link #bytes}, its key directly
 * followed by its value, until the next call of {@link #next}.
 */
public abstract class EntrySource implements AutoCloseable {
  byte[] bytes = new byte[0];
  int offset;
  int keyLength;
  int valueLength;

  EntrySource() {}

  /** Moves to the next entry; false at the end. */
  public abstract boolean next();

  public final byte[] bytes() {
    return bytes;
  }

  public final int offset() {
    return offset;
  }

  public final int keyLength() {
    return keyLength;
  }

  public final int valueLength() {
    return valueLength;
  }

  /** A copy of the key. */
  public final byte[] key() {
    return Arrays.copyOfRange(bytes, offset, offset + keyLength);
  }

  /** A copy of the value. */
  public final byte[] value() {
    return Arrays.copyOfRange(bytes, offset + keyLength, offset + keyLength + valueLength);
  }

  public final boolean hasSameValueAs(EntrySource other) {
    int start = offset + keyLength;
    int otherStart = other.offset + other.keyLength;
    return Arrays.equals(
        bytes, start, start + valueLength, other.bytes, otherStart, otherStart + other.valueLength);
  }

  public final int compareKeyTo(EntrySource other) {
    return Keys.compare(bytes, offset, keyLength, other.bytes, other.offset, other.keyLength);
  }

  /** Stores the reference only if it changes, since a store costs the collector's barrier. */
  final void moveTo(byte[] array) {
    if (bytes != array) {
      bytes = array;
    }
  }

  @Override
  public void close() {}
}
