package dev.belfry.notify;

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
 *
 * <p>The two top bits of the channel's length say whether its channel has retained it, and whether
 * it is <em>marked</em>. A marked entry has this before its payload:
 *
 * <pre>
 * | kind 1 | mark length 4 | mark: a forwarded entry's origin, or an event's image |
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

  private static final int LENGTH_BITS = 0x3F;
  private static final int MARKED = 0x40;
  private static final int RETAINED = 0x80;

  static final int MARK_HEADER_BYTES = 5;

  // A mark's kind is one of the first three, and an event's may have the fourth added.
  static final int FORWARDED = 0;
  static final int EVENT = 1;
  static final int LAST_EVENT = 2;
  private static final int ENDS_COMMIT = 4;

  private static final byte[] NO_BYTES = {};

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

  static int markedLength(byte[] channel, byte[] mark, byte[] payload) {
    return HEADER_BYTES + channel.length + MARK_HEADER_BYTES + mark.length + payload.length;
  }

  static void writeMarked(
      byte[] buffer,
      int at,
      int senderId,
      long databaseId,
      byte[] channel,
      int kind,
      byte[] mark,
      byte[] payload) {
    write(buffer, at, senderId, databaseId, channel, NO_BYTES);
    int end = at + length(buffer, at);
    buffer[at + CHANNEL_LENGTH] = (byte) (channel.length | MARKED);
    buffer[end] = (byte) kind;
    INT.set(buffer, end + 1, mark.length);
    end += MARK_HEADER_BYTES;
    System.arraycopy(mark, 0, buffer, end, mark.length);
    System.arraycopy(payload, 0, buffer, end + mark.length, payload.length);
    INT.set(buffer, at, end + mark.length + payload.length - at);
  }

  static boolean isRetained(byte[] buffer, int at) {
    return (buffer[at + CHANNEL_LENGTH] & RETAINED) != 0;
  }

  static void setRetained(byte[] buffer, int at) {
    buffer[at + CHANNEL_LENGTH] |= (byte) RETAINED;
  }

  /** Whether a feed published it. */
  static boolean isEvent(byte[] buffer, int at) {
    return isMarked(buffer, at) && buffer[channelEnd(buffer, at)] != FORWARDED;
  }

  /** Whether it says that its feed was dropped. */
  static boolean isLastEvent(byte[] buffer, int at) {
    return isMarked(buffer, at) && (buffer[channelEnd(buffer, at)] & LAST_EVENT) != 0;
  }

  /** Notes that an event is its commit's last on its channel. */
  static void setEndsCommit(byte[] buffer, int at) {
    buffer[channelEnd(buffer, at)] |= (byte) ENDS_COMMIT;
  }

  /** The origin of a forwarded entry; empty for any other. */
  static byte[] origin(byte[] buffer, int at) {
    return isMarked(buffer, at) && !isEvent(buffer, at)
        ? Arrays.copyOfRange(
            buffer, channelEnd(buffer, at) + MARK_HEADER_BYTES, payloadAt(buffer, at))
        : NO_BYTES;
  }

  static int payloadAt(byte[] buffer, int at) {
    int end = channelEnd(buffer, at);
    return isMarked(buffer, at) ? end + MARK_HEADER_BYTES + (int) INT.get(buffer, end + 1) : end;
  }

  private static boolean isMarked(byte[] buffer, int at) {
    return (buffer[at + CHANNEL_LENGTH] & MARKED) != 0;
  }

  private static int channelLength(byte[] buffer, int at) {
    return buffer[at + CHANNEL_LENGTH] & LENGTH_BITS;
  }

  private static int channelEnd(byte[] buffer, int at) {
    return at + HEADER_BYTES + channelLength(buffer, at);
  }

  /** The length of the whole entry. */
  static int length(byte[] buffer, int at) {
    return (int) INT.get(buffer, at);
  }

  /** Whether the entry's two lengths are possible. */
  static boolean isWellFormed(byte[] buffer, int at) {
    int channelLength = channelLength(buffer, at);
    int length = length(buffer, at);
    return channelLength > 0
        && length >= HEADER_BYTES + channelLength
        && (length <= MAX_BYTES || isMarked(buffer, at));
  }

  static long databaseId(byte[] buffer, int at) {
    return (long) LONG.get(buffer, at + DATABASE);
  }

  static String channel(byte[] buffer, int at) {
    return new String(buffer, at + HEADER_BYTES, channelLength(buffer, at), UTF_8);
  }

  /** Whether two entries of one buffer have the same channel. */
  static boolean sameChannel(byte[] buffer, int at, int otherAt) {
    int length = channelLength(buffer, at);
    if (length != channelLength(buffer, otherAt)) {
      return false;
    }
    for (int i = HEADER_BYTES; i < HEADER_BYTES + length; i++) {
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
    int payloadAt = payloadAt(buffer, at);
    int senderId = (int) INT.get(buffer, at + SENDER);
    Notification decoded =
        Notification.of(channel, buffer, payloadAt, at + length(buffer, at) - payloadAt, senderId);
    if ((buffer[at + CHANNEL_LENGTH] & ~LENGTH_BITS) == 0) {
      return decoded;
    }
    byte[] origin = origin(buffer, at);
    decoded = origin.length == 0 ? decoded : decoded.withOrigin(new String(origin, UTF_8));
    return isRetained(buffer, at) ? decoded.retainedAt(0, false) : decoded;
  }

  /** An event, with its image in place of its payload. */
  static Notification decodeImage(byte[] buffer, int at, String channel) {
    int kindAt = channelEnd(buffer, at);
    int imageAt = kindAt + MARK_HEADER_BYTES;
    return Notification.of(channel, buffer, imageAt, payloadAt(buffer, at) - imageAt, 0)
        .retainedAt(0, (buffer[kindAt] & ENDS_COMMIT) != 0);
  }
}
