package dev.belfry.engine.notify;

import static dev.belfry.api.Notification.MAX_CHANNEL_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The format of a notification, the same in a transaction's buffer and in the queue (N2). Entries
 * follow each other without padding and may span pages. Numbers are little-endian.
 *
 * <pre>
 * 0        4          8            16               17
 * | length | senderId | databaseId | channel length | channel, UTF-8 | payload |
 * </pre>
 */
final class Entries {
  private static final int SENDER = 4;
  private static final int DATABASE = 8;
  private static final int CHANNEL_LENGTH = 16;
  static final int HEADER_BYTES = 17;

  /** Enough of an entry to tell whom it is for. */
  static final int MAX_ADDRESS_BYTES = HEADER_BYTES + MAX_CHANNEL_BYTES;

  static final int MAX_BYTES = MAX_ADDRESS_BYTES + Notification.MAX_PAYLOAD_BYTES;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Entries() {}

  /** A channel's name as bytes, or the reason why it cannot be one. */
  static byte[] encodeChannel(@Nullable String channel) {
    if (channel == null || channel.isEmpty()) {
      throw invalidChannel("a channel name cannot be empty");
    }
    byte[] bytes = channel.length() > MAX_CHANNEL_BYTES ? null : channel.getBytes(UTF_8);
    if (bytes == null || bytes.length > MAX_CHANNEL_BYTES) {
      throw invalidChannel("the channel name \"%.20s...\" is too long".formatted(channel));
    }
    for (byte b : bytes) {
      // Half of a surrogate pair encodes as '?', which would make two names one.
      if (b == 0 || (b == '?' && !new String(bytes, UTF_8).equals(channel))) {
        throw invalidChannel("a channel name cannot hold U+0000 or half of a surrogate pair");
      }
    }
    return bytes;
  }

  private static BelfryException invalidChannel(String problem) {
    return new BelfryException(
        SqlState.INVALID_PARAMETER,
        "%s. Use 1 to %d bytes of UTF-8.".formatted(problem, MAX_CHANNEL_BYTES));
  }

  static void write(
      byte[] buffer, int at, int senderId, long databaseId, byte[] channel, byte[] payload) {
    INT.set(buffer, at, HEADER_BYTES + channel.length + payload.length);
    INT.set(buffer, at + SENDER, senderId);
    LONG.set(buffer, at + DATABASE, databaseId);
    buffer[at + CHANNEL_LENGTH] = (byte) channel.length;
    System.arraycopy(channel, 0, buffer, at + HEADER_BYTES, channel.length);
    System.arraycopy(payload, 0, buffer, at + HEADER_BYTES + channel.length, payload.length);
  }

  /** The length of the whole entry. */
  static int length(byte[] buffer, int at) {
    return (int) INT.get(buffer, at);
  }

  /** Whether the entry's two lengths are possible. */
  static boolean isWellFormed(byte[] buffer, int at) {
    int channelLength = buffer[at + CHANNEL_LENGTH];
    int length = length(buffer, at);
    return channelLength > 0
        && channelLength <= MAX_CHANNEL_BYTES
        && length >= HEADER_BYTES + channelLength
        && length <= MAX_BYTES;
  }

  static long databaseId(byte[] buffer, int at) {
    return (long) LONG.get(buffer, at + DATABASE);
  }

  static String channel(byte[] buffer, int at) {
    return new String(buffer, at + HEADER_BYTES, buffer[at + CHANNEL_LENGTH], UTF_8);
  }

  /** Whether two entries of one buffer have the same channel. */
  static boolean sameChannel(byte[] buffer, int at, int otherAt) {
    for (int i = CHANNEL_LENGTH, end = i + buffer[at + CHANNEL_LENGTH]; i <= end; i++) {
      if (buffer[at + i] != buffer[otherAt + i]) {
        return false;
      }
    }
    return true;
  }

  /** Whether two entries of one buffer are equal. */
  static boolean same(byte[] buffer, int at, int otherAt) {
    return Arrays.equals(
        buffer, at, at + length(buffer, at), buffer, otherAt, otherAt + length(buffer, otherAt));
  }

  /** A hash of the channel and the payload, which differs with the seed. */
  static int hash(byte[] buffer, int at, long seed) {
    int end = at + length(buffer, at);
    long hash = seed + (end - at);
    for (int i = at + CHANNEL_LENGTH; i < end; i += Long.BYTES) {
      // The last word may reach back into bytes already hashed, or into the header.
      long word = hash ^ (long) LONG.get(buffer, Math.min(i, end - Long.BYTES));
      hash = word * 0x9E3779B97F4A7C15L ^ Math.multiplyHigh(word, 0x9E3779B97F4A7C15L);
    }
    return (int) (hash ^ (hash >>> 32));
  }

  static Notification decode(byte[] buffer, int at, String channel) {
    int payloadAt = HEADER_BYTES + buffer[at + CHANNEL_LENGTH];
    int senderId = (int) INT.get(buffer, at + SENDER);
    return Notification.of(
        channel, buffer, at + payloadAt, length(buffer, at) - payloadAt, senderId);
  }
}
