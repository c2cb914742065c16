package dev.belfry.compare.embedded;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The data: the keys from 0 up, each with five numbers of 8 bytes that follow from it. */
final class Rows {
  static final int COLUMNS = 5;
  static final int VALUE_BYTES = COLUMNS * Long.BYTES;

  private Rows() {}

  /** The first column is the one that is read. It has 32 bits, so that no sum overflows. */
  static long column(long key, int column) {
    long mixed = (key * COLUMNS + column + 1) * 0x9E3779B97F4A7C15L;
    return column == 0 ? mixed >>> 32 : mixed;
  }

  static byte[] value(long key) {
    return putValue(ByteBuffer.allocate(VALUE_BYTES), key).array();
  }

  static ByteBuffer putValue(ByteBuffer buffer, long key) {
    for (int column = 0; column < COLUMNS; column++) {
      buffer.putLong(column * Long.BYTES, column(key, column));
    }
    return buffer;
  }

  /** What a store must answer for these keys. It depends on their order. */
  static long digest(long[] keys) {
    long digest = 0;
    for (long key : keys) {
      digest = fold(digest, column(key, 0));
    }
    return digest;
  }

  static long fold(long digest, long value) {
    return 31 * digest + value;
  }

  /** The sum of the first column over the keys below {@code rows}. */
  static long sum(long rows) {
    return LongStream.range(0, rows).map(key -> column(key, 0)).sum();
  }

  static long[] randomKeys(SplittableRandom random, int count) {
    return random.longs(0, Turn.ROWS).distinct().limit(count).toArray();
  }
}
