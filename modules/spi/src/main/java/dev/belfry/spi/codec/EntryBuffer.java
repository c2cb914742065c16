package dev.belfry.spi.codec;

import java.util.Arrays;

/** A reusable, growing array that holds one entry: its key, directly followed by its value. */
public final class EntryBuffer {
  private static final int FIRST_CAPACITY = 48;

  /** For the column on its way into the buffer. */
  final Slice slice = new Slice();

  byte[] bytes;
  int length;
  private int keyLength;
  private byte[] sourceKey = Slice.NO_BYTES;

  /** An empty buffer. */
  public EntryBuffer() {
    bytes = new byte[FIRST_CAPACITY];
  }

  /** An empty buffer for many entries, which need not grow for those of up to this size. */
  public EntryBuffer(int capacity) {
    bytes = new byte[capacity];
    sourceKey = new byte[capacity];
  }

  /** The array, in which the key starts at 0. It is replaced when the buffer grows. */
  public byte[] bytes() {
    return bytes;
  }

  /** The bytes in use. */
  public int length() {
    return length;
  }

  /** The key's length, which is where the value starts. */
  public int keyLength() {
    return keyLength;
  }

  /** The value's length. */
  public int valueLength() {
    return length - keyLength;
  }

  /** A copy of the key. */
  public byte[] key() {
    return Arrays.copyOf(bytes, keyLength);
  }

  /** A copy of the value. */
  public byte[] value() {
    return Arrays.copyOfRange(bytes, keyLength, length);
  }

  /** A copy of the bytes in use. */
  public byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  /** Empties the buffer. */
  public void clear() {
    length = 0;
    keyLength = 0;
  }

  /** Appends bytes. */
  public void append(byte[] source, int offset, int size) {
    int at = extend(size);
    System.arraycopy(source, offset, bytes, at, size);
  }

  void append(Slice plain) {
    int at = extend(plain.length);
    plain.copyTo(bytes, at);
  }

  void append(int oneByte) {
    int at = extend(1);
    bytes[at] = (byte) oneByte;
  }

  /** Appends bytes for the caller to fill, and returns where they start. */
  int extend(int size) {
    int at = length;
    if (size > bytes.length - at) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(at, size), 2 * bytes.length));
    }
    length = at + size;
    return at;
  }

  void endKey() {
    keyLength = length;
  }

  /** Room for the key of the row that this entry is made from. */
  byte[] sourceKey(int size) {
    if (sourceKey.length < size) {
      sourceKey = new byte[2 * size];
    }
    return sourceKey;
  }
}
