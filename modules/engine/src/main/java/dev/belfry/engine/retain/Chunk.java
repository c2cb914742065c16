package dev.belfry.engine.retain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Notification;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.storage.stage.Change;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * An entry of a channel's tree: consecutive notifications of one commit. Its key is the position of
 * the last. Fixed-width numbers are big-endian, and a varint has its low seven bits first.
 *
 * <pre>
 * 0        8           16      20         24            25
 * | millis | end bytes | count | senderId | ends commit | notifications |
 *
 * notification: | varint: 2 * payload length, + 1 with an origin | [length 1, origin] | payload |
 * </pre>
 *
 * @param last the position of its last notification; in an empty one, the last that was given out
 * @param millis when it was committed, by the system clock
 * @param endBytes the size of all that its channel has ever had, up to and with it
 * @param bytes its own size; 0 if it is empty
 */
@SuppressWarnings("ByteBufferBackingArray") // Offsets are taken from arrayOffset().
record Chunk(long last, int count, long millis, long endBytes, int bytes) {
  static final Chunk NONE = new Chunk(0, 0, 0, 0, 0);

  static final int HEADER_BYTES = 25;
  static final int MAX_VARINT_BYTES = 5;

  private static final int END_BYTES = 8;
  private static final int COUNT = 16;
  private static final int SENDER = 20;
  private static final int ENDS_COMMIT = 24;

  /** The key and its slot in a page, which count towards a channel's size. */
  private static final int OVERHEAD_BYTES = 16;

  private static final int VARINT_BITS = 7;
  private static final int VARINT_MORE = 0x80;

  /** The header of a leaf's entry. */
  static Chunk at(LeafCursor leaf, int entry) {
    ByteBuffer value = valueOf(leaf, entry);
    int count = value.getInt(COUNT);
    return new Chunk(
        ByteBuffer.wrap(leaf.key(entry)).getLong(),
        count,
        value.getLong(0),
        value.getLong(END_BYTES),
        count == 0 ? 0 : value.limit() + OVERHEAD_BYTES);
  }

  static byte[] keyOf(long position) {
    return ByteBuffer.allocate(Long.BYTES).putLong(position).array();
  }

  /** The position just before its first notification. */
  long before() {
    return last - count;
  }

  /** The chunk after this one, of {@code length} bytes with its header. */
  Chunk next(int notifications, int length, long nowMillis) {
    int size = length + OVERHEAD_BYTES;
    return new Chunk(last + notifications, notifications, nowMillis, endBytes + size, size);
  }

  /** Writes the header into a value that holds the notifications, and makes the entry. */
  Change toEntry(byte[] value, int senderId, boolean endsCommit) {
    ByteBuffer.wrap(value)
        .putLong(millis)
        .putLong(endBytes)
        .putInt(count)
        .putInt(senderId)
        .put((byte) (endsCommit ? 1 : 0));
    return new Change(keyOf(last), value);
  }

  /** The entry that keeps this one's place and none of its notifications. */
  Change emptied() {
    return new Chunk(last, 0, millis, endBytes, 0).toEntry(new byte[HEADER_BYTES], 0, false);
  }

  /** Appends a notification. An empty origin is none. */
  static void write(ByteBuffer out, byte[] origin, byte[] source, int offset, int length) {
    int rest = length << 1 | (origin.length == 0 ? 0 : 1);
    for (; rest >= VARINT_MORE; rest >>>= VARINT_BITS) {
      out.put((byte) (rest | VARINT_MORE));
    }
    out.put((byte) rest);
    if (origin.length > 0) {
      out.put((byte) origin.length).put(origin);
    }
    out.put(source, offset, length);
  }

  /** Passes on those of its notifications that follow a position. */
  void read(
      LeafCursor leaf, int entry, String channel, long after, Consumer<Notification> receiver) {
    ByteBuffer value = valueOf(leaf, entry);
    int senderId = value.getInt(SENDER);
    boolean endsCommit = value.get(ENDS_COMMIT) != 0;
    byte[] page = value.array();
    int at = value.arrayOffset() + HEADER_BYTES;
    for (long position = before() + 1; position <= last; position++) {
      int word = 0;
      int shift = 0;
      do {
        word |= (page[at] & (VARINT_MORE - 1)) << shift;
        shift += VARINT_BITS;
      } while (page[at++] < 0);
      String origin = null;
      if ((word & 1) != 0) {
        int originLength = Byte.toUnsignedInt(page[at++]);
        origin = new String(page, at, originLength, UTF_8);
        at += originLength;
      }
      int length = word >>> 1;
      if (position > after) {
        Notification next = Notification.of(channel, page, at, length, senderId)
            .retainedAt(position, endsCommit && position == last);
        receiver.accept(origin == null ? next : next.withOrigin(origin));
      }
      at += length;
    }
  }

  private static ByteBuffer valueOf(LeafCursor leaf, int entry) {
    int offset = leaf.valueOffset(entry);
    return offset < 0
        ? ByteBuffer.wrap(leaf.value(entry))
        : ByteBuffer.wrap(leaf.bytes(), offset, leaf.valueLength(entry)).slice();
  }
}
