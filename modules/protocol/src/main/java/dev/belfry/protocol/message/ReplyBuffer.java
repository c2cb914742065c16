package dev.belfry.protocol.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing array of big-endian fields. It has no array while it is empty. */
final class ReplyBuffer {
  private static final byte[] NONE = {};
  private static final int MIN_BYTES = 128;

  /** Beyond this, doubling would waste more than copying costs. */
  private static final int MAX_DOUBLED_BYTES = 4 << 20;

  /** What a new array may start with, so that a long result does not grow each one anew. */
  private static final int MAX_FIRST_BYTES = 72 << 10;

  private byte[] bytes = NONE;
  private int length;
  private int firstBytes = MIN_BYTES;

  int length() {
    return length;
  }

  int capacity() {
    return bytes.length;
  }

  ReplyBuffer truncate(int shorter) {
    length = shorter;
    return this;
  }

  /** Gives up the array. {@code more} says that as much again is likely to follow. */
  ByteBuffer take(boolean more) {
    ByteBuffer taken = ByteBuffer.wrap(bytes, 0, length);
    firstBytes = more ? MAX_FIRST_BYTES : MIN_BYTES;
    bytes = NONE;
    length = 0;
    return taken;
  }

  ReplyBuffer writeByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
    return this;
  }

  ReplyBuffer writeShort(int value) {
    int at = extend(Short.BYTES);
    bytes[at] = (byte) (value >> 8);
    bytes[at + 1] = (byte) value;
    return this;
  }

  ReplyBuffer writeInt(int value) {
    setInt(extend(Integer.BYTES), value);
    return this;
  }

  ReplyBuffer writeLong(long value) {
    return writeInt((int) (value >> Integer.SIZE)).writeInt((int) value);
  }

  ReplyBuffer writeBytes(byte[] value) {
    int at = extend(value.length);
    System.arraycopy(value, 0, bytes, at, value.length);
    return this;
  }

  ReplyBuffer writeUtf8(String text) {
    return writeBytes(text.getBytes(UTF_8));
  }

  void setInt(int at, int value) {
    bytes[at] = (byte) (value >> 24);
    bytes[at + 1] = (byte) (value >> 16);
    bytes[at + 2] = (byte) (value >> 8);
    bytes[at + 3] = (byte) value;
  }

  /** Makes room at the end, and returns where that begins. */
  private int extend(int count) {
    int at = length;
    int needed = Math.addExact(at, count);
    if (needed > bytes.length) {
      long roomy = needed <= MAX_DOUBLED_BYTES
          ? Math.max(firstBytes, 2 * Integer.highestOneBit(needed))
          : needed + needed / 8L;
      bytes = Arrays.copyOf(bytes, (int) Math.max(needed, Math.min(roomy, Integer.MAX_VALUE - 8)));
    }
    length = needed;
    return at;
  }
}
