package dev.belfry.storage.sort;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * An entry as it lies in a sort's memory and in its file.
 *
 * <pre>
 * 0 key length (2)   2 value length (4)   6 key, then value
 * </pre>
 */
final class PackedEntry {
  static final int HEADER_BYTES = 6;

  private static final VarHandle CHAR =
      MethodHandles.byteArrayViewVarHandle(char[].class, BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, BIG_ENDIAN);

  private PackedEntry() {}

  /** Writes an entry at {@code at} and returns its end. */
  static int write(
      byte[] target, int at, byte[] entry, int offset, int keyLength, int valueLength) {
    CHAR.set(target, at, (char) keyLength);
    INT.set(target, at + Character.BYTES, valueLength);
    System.arraycopy(entry, offset, target, at + HEADER_BYTES, keyLength + valueLength);
    return at + HEADER_BYTES + keyLength + valueLength;
  }

  static int keyLength(byte[] bytes, int at) {
    return (char) CHAR.get(bytes, at);
  }

  static int valueLength(byte[] bytes, int at) {
    return (int) INT.get(bytes, at + Character.BYTES);
  }

  /** Makes the entry at {@code at} the source's current one, and returns its end. */
  static int show(EntrySource source, byte[] bytes, int at) {
    source.moveTo(bytes);
    source.offset = at + HEADER_BYTES;
    source.keyLength = keyLength(bytes, at);
    source.valueLength = valueLength(bytes, at);
    return source.offset + source.keyLength + source.valueLength;
  }
}
