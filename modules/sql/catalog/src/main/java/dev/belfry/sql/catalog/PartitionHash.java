package dev.belfry.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The hash that deals rows out to partitions. It is Bob Jenkins's lookup3 as PostgreSQL seeds and
 * combines it, since a dump puts each row into the partition that it came from.
 */
final class PartitionHash {
  static final Set<Type> TYPES =
      Set.of(Type.INT2, Type.INT4, Type.INT8, Type.TEXT, Type.BYTEA, Type.UUID);

  private static final long SEED = 0x7A5B22367996DCFDL;
  private static final int BLOCK_BYTES = 12;
  private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
  private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

  private PartitionHash() {}

  /** An unsigned number. NULLs are left out. */
  static long of(List<@Nullable Object> key) {
    long hash = 0;
    for (Object value : key) {
      if (value != null) {
        hash ^= of(bytesOf(value)) + 0x49A0F4DD15E5A8E3L + (hash << 54) + (hash >>> 7);
      }
    }
    return hash;
  }

  private static byte[] bytesOf(Object value) {
    if (value instanceof Number integer) { // Equal integers of any width hash alike.
      long whole = integer.longValue();
      int high = (int) (whole >> Integer.SIZE);
      return Ints.toByteArray(Integer.reverseBytes((int) whole ^ (whole >= 0 ? high : ~high)));
    } else if (value instanceof UUID id) {
      return ByteBuffer.allocate(2 * Long.BYTES)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
    return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
  }

  private static long of(byte[] bytes) {
    int start = 0x9E3779B9 + bytes.length + 3_923_095;
    int[] state = {start + (int) (SEED >>> Integer.SIZE), start + (int) SEED, start};
    mix(state);
    int tail = bytes.length - bytes.length % BLOCK_BYTES;
    for (int at = 0; at < bytes.length; at++) {
      int word = at % BLOCK_BYTES / Integer.BYTES;
      int place = at % Integer.BYTES + (at >= tail && word == 2 ? 1 : 0);
      state[word] += Byte.toUnsignedInt(bytes[at]) << (Byte.SIZE * place);
      if (at % BLOCK_BYTES == BLOCK_BYTES - 1) {
        mix(state);
      }
    }
    for (int step = 0; step < FINAL_ROTATIONS.length; step++) {
      int other = state[(step + 1) % 3];
      state[(step + 2) % 3] =
          (state[(step + 2) % 3] ^ other) - Integer.rotateLeft(other, FINAL_ROTATIONS[step]);
    }
    return (long) state[1] << Integer.SIZE | Integer.toUnsignedLong(state[2]);
  }

  private static void mix(int[] state) {
    for (int step = 0; step < MIX_ROTATIONS.length; step++) {
      int other = state[(step + 2) % 3];
      state[step % 3] = (state[step % 3] - other) ^ Integer.rotateLeft(other, MIX_ROTATIONS[step]);
      state[(step + 2) % 3] += state[(step + 1) % 3];
    }
  }
}
