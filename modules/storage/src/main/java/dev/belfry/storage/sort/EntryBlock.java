package dev.belfry.storage.sort;

import java.util.Arrays;

/** {@linkplain PackedEntry Packed entries}, one after another in an array. */
final class EntryBlock {
  private final int capacity;
  private byte[] bytes;
  private int used;

  /** A block that takes its memory as it needs it, starting with {@code firstBytes}. */
  EntryBlock(int capacity, int firstBytes) {
    this.capacity = capacity;
    this.bytes = new byte[firstBytes];
  }

  /** An empty block takes an entry of any size. */
  boolean hasRoomFor(int entryBytes) {
    return used == 0 || entryBytes <= capacity - used - PackedEntry.HEADER_BYTES;
  }

  void add(byte[] entry, int offset, int keyLength, int valueLength) {
    int needed = used + PackedEntry.HEADER_BYTES + keyLength + valueLength;
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(capacity, 4L * needed)));
    }
    used = PackedEntry.write(bytes, used, entry, offset, keyLength, valueLength);
  }

  /** Passes the entries on, and forgets them. */
  void drainTo(EntrySink sink) {
    // Read once: these fields may share a cache line with a block that another thread is filling.
    byte[] packed = bytes;
    for (int at = 0, end = used; at < end; ) {
      int keyLength = PackedEntry.keyLength(packed, at);
      int valueLength = PackedEntry.valueLength(packed, at);
      at += PackedEntry.HEADER_BYTES;
      sink.add(packed, at, keyLength, valueLength);
      at += keyLength + valueLength;
    }
    used = 0;
    if (bytes.length > capacity) {
      bytes = new byte[0];
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int used() {
    return used;
  }
}
