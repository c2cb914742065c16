package dev.belfry.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Notification;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Some notifications of one sender, in order. Numbers are big-endian.
 *
 * <pre>
 * sender:8  after:8  through:8  lost:8  age:8  entries to the end, each
 *   position:8  channel length:1  channel  payload length:4  payload
 * </pre>
 *
 * @param after a position that the sender's earlier batches have reached, or 0; a plain sender
 *     counts its notifications
 * @param through its position after this batch
 * @param lost how many notifications in between the sender could not send
 * @param age for how many milliseconds a plain sender has existed, with the top bit set in its
 *     {@link #last}; a retained batch has its {@link #afterSequence} here
 */
record Batch(long sender, long after, long through, long lost, long age, List<Entry> entries) {
  private static final long LAST_BIT = Long.MIN_VALUE;

  /** As {@link #lost}: a channel has been dropped, and nobody knows what it still had. */
  static final long LOST_TO_A_DROP = Long.MAX_VALUE;

  /** Where {@link #through} is in the encoding. */
  static final int THROUGH_OFFSET = 2 * Long.BYTES;

  static final int HEADER_BYTES = 5 * Long.BYTES;
  private static final int ENTRY_BYTES = Long.BYTES + 1 + Integer.BYTES;

  @SuppressWarnings("ArrayRecordComponent") // never compared, and not worth a copy
  record Entry(long position, String channel, byte[] payload) {}

  /** The last batch of a plain sender that stops in good order. */
  static Batch last(long sender, long count, long ageMillis) {
    return new Batch(sender, count, count, 0, ageMillis | LAST_BIT, List.of());
  }

  boolean isLast() {
    return (age & LAST_BIT) != 0;
  }

  long ageMillis() {
    return age & ~LAST_BIT;
  }

  /**
   * Of a retained batch: where in the stream its sender's previous batch began, or 0 if unknown.
   */
  long afterSequence() {
    return age;
  }

  byte[] encode() {
    int size = HEADER_BYTES;
    for (Entry entry : entries) {
      size += ENTRY_BYTES + entry.channel.getBytes(UTF_8).length + entry.payload.length;
    }
    ByteBuffer out = ByteBuffer.allocate(size)
        .putLong(sender)
        .putLong(after)
        .putLong(through)
        .putLong(lost)
        .putLong(age);
    for (Entry entry : entries) {
      byte[] channel = entry.channel.getBytes(UTF_8);
      out.putLong(entry.position)
          .put((byte) channel.length)
          .put(channel)
          .putInt(entry.payload.length)
          .put(entry.payload);
    }
    return out.array();
  }

  /** Nothing, unless it is well formed and the engine would take every entry. */
  static Optional<Batch> decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      Batch batch = new Batch(
          in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), new ArrayList<>());
      while (in.hasRemaining()) {
        long position = in.getLong();
        String channel = Channel.of(new String(take(in, in.get()), UTF_8)).name();
        batch.entries.add(new Entry(position, channel, take(in, in.getInt())));
      }
      return batch.through < 0 ? Optional.empty() : Optional.of(batch);
    } catch (BufferUnderflowException | BelfryException e) {
      return Optional.empty();
    }
  }

  private static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > Math.min(in.remaining(), Notification.MAX_PAYLOAD_BYTES)) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
