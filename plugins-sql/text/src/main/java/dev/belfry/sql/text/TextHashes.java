package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Arrays;

/**
 * PostgreSQL's hash of a text, of which programs make the keys of advisory locks. It is Bob
 * Jenkins's lookup3.
 */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class TextHashes {
  private static final int BLOCK_BYTES = 12;
  private static final int START = 0x9e3779b9 + 3_923_095;
  private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
  private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

  private TextHashes() {}

  @SqlFunction
  static int hashtext(String text, CallContext context) {
    return (int) hashtextextended(text, 0, context);
  }

  @SqlFunction
  static long hashtextextended(String text, long seed, CallContext context) {
    context.reserve(3L * text.length());
    byte[] bytes = text.getBytes(UTF_8);
    int[] state = new int[3];
    Arrays.fill(state, START + bytes.length);
    if (seed != 0) {
      state[0] += (int) (seed >>> Integer.SIZE);
      state[1] += (int) seed;
      mix(state);
    }
    int tail = bytes.length - bytes.length % BLOCK_BYTES;
    for (int at = 0; at < bytes.length; at++) {
      int word = at % BLOCK_BYTES / Integer.BYTES;
      // In the last, partial block the third word leaves its lowest byte free.
      int place = at % Integer.BYTES + (at >= tail && word == 2 ? 1 : 0);
      state[word] += (bytes[at] & 0xff) << (Byte.SIZE * place);
      if (at % BLOCK_BYTES == BLOCK_BYTES - 1) {
        mix(state);
      }
    }
    for (int round = 0; round < FINAL_ROTATIONS.length; round++) {
      int source = state[(round + 1) % 3];
      state[(round + 2) % 3] =
          (state[(round + 2) % 3] ^ source) - Integer.rotateLeft(source, FINAL_ROTATIONS[round]);
    }
    return ((long) state[1] << Integer.SIZE) | Integer.toUnsignedLong(state[2]);
  }

  private static void mix(int[] state) {
    for (int round = 0; round < MIX_ROTATIONS.length; round++) {
      int source = state[(round + 2) % 3];
      state[round % 3] =
          (state[round % 3] - source) ^ Integer.rotateLeft(source, MIX_ROTATIONS[round]);
      state[(round + 2) % 3] += state[(round + 1) % 3];
    }
  }
}
