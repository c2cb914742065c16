package dev.belfry.spi.codec;

import dev.belfry.api.Column;
import org.jspecify.annotations.Nullable;

/**
 * The short texts or numerics that one column has had lately. Many columns have few values, whose
 * rows then share an object, with its hash. For one thread at a time.
 */
public final class RecentValues {
  private static final int SLOT_BITS = 8;

  /** The last byte of two words holds the length. */
  private static final int MAX_BYTES = 2 * Long.BYTES - 1;

  /** It gives up once misses outnumber hits by this many. */
  private static final int MAX_CREDIT = 1024;

  private final long[] forms = new long[2 << SLOT_BITS];
  private final @Nullable Object[] values = new Object[1 << SLOT_BITS];
  private int credit = MAX_CREDIT;

  /** An empty one. */
  public RecentValues() {}

  Object decode(Slice plain, Column<?> column) {
    int length = plain.length;
    if (credit < 0 || length > MAX_BYTES || plain.offset + MAX_BYTES >= plain.bytes.length) {
      return plain.decode(column);
    }
    long first = leading(plain, 0, length);
    long second = leading(plain, Long.BYTES, length - Long.BYTES) | length;
    int slot = (int) (((first ^ (first >>> 29) ^ Long.rotateLeft(second, 17)) * 0x9E3779B97F4A7C15L)
        >>> (Long.SIZE - SLOT_BITS));
    Object value = values[slot];
    if (value != null && forms[2 * slot] == first && forms[2 * slot + 1] == second) {
      credit = Math.min(credit + 1, MAX_CREDIT);
      return value;
    }
    credit--;
    value = plain.decode(column);
    values[slot] = value;
    forms[2 * slot] = first;
    forms[2 * slot + 1] = second;
    return value;
  }

  /** The word at a place of the slice, of which all but so many bytes are 0. */
  private static long leading(Slice plain, int place, int count) {
    long word = (long) Words.LONG.get(plain.bytes, plain.offset + place);
    return count >= Long.BYTES ? word : count <= 0 ? 0 : word & ~(-1L >>> (Byte.SIZE * count));
  }
}
