package dev.belfry.notify;

import java.nio.ByteBuffer;

/**
 * An entry that stands for a range of an {@link EventFile}, in a transaction's buffer and in the
 * queue. Its channel is one zero byte, which no name can be. Numbers are big-endian.
 *
 * <pre>
 * payload   file id (8), from (8), to (8), and perhaps padding
 * </pre>
 */
record EventReference(long fileId, long from, long to) {
  private static final byte[] CHANNEL = {0};
  private static final int PAYLOAD_AT = Entries.HEADER_BYTES + CHANNEL.length;
  private static final int PAYLOAD_BYTES = 3 * Long.BYTES;
  static final int BYTES = PAYLOAD_AT + PAYLOAD_BYTES;

  static boolean startsAt(byte[] buffer, int at) {
    return buffer[at + Entries.HEADER_BYTES] == 0;
  }

  static EventReference read(byte[] buffer, int at) {
    ByteBuffer in = ByteBuffer.wrap(buffer, at + PAYLOAD_AT, PAYLOAD_BYTES);
    return new EventReference(in.getLong(), in.getLong(), in.getLong());
  }

  /** Writes an entry of {@code length}, which is at least {@link #BYTES}. */
  void write(byte[] buffer, int at, int length, NotifySession sender) {
    byte[] payload = new byte[length - PAYLOAD_AT];
    ByteBuffer.wrap(payload).putLong(fileId).putLong(from).putLong(to);
    Entries.write(buffer, at, sender.id, sender.databaseId, CHANNEL, payload);
  }

  /** Makes the one that starts at {@code at} refer to a copy of its file. */
  static void setFile(byte[] buffer, int at, long fileId) {
    ByteBuffer.wrap(buffer).putLong(at + PAYLOAD_AT, fileId);
  }

  /** Moves the end of the one that starts at {@code at}. */
  static void setEnd(byte[] buffer, int at, long to) {
    ByteBuffer.wrap(buffer).putLong(at + BYTES - Long.BYTES, to);
  }

  boolean has(long offset) {
    return from <= offset && offset < to;
  }
}
