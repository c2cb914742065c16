package dev.belfry.engine.retain;

import dev.belfry.storage.stage.Change;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Gives one channel's new notifications their positions, and packs them. For one thread. */
public final class Appender {
  /** Four full chunks fill a page, and only a single large notification overflows one. */
  private static final int CHUNK_BYTES = 2000;

  private final long nowMillis;
  private Chunk tail;
  private List<Change> entries = new ArrayList<>();
  private ByteBuffer open = ByteBuffer.allocate(0);
  private int count;

  Appender(Chunk tail, long nowMillis) {
    this.tail = tail;
    this.nowMillis = nowMillis;
  }

  /** The position before the first of a channel whose namesake ended at {@code last}, if not 0. */
  public static long startAfter(long last) {
    // One position is left out, so that a consumer that had read all of the namesake notices too.
    return last == 0 ? 0 : last + 1;
  }

  /** The first entry of a channel whose namesake ended at {@code last}. */
  public static Change startBeyond(long last) {
    return new Chunk(startAfter(last), 0, 0, 0, 0).emptied();
  }

  /** An appender for a channel that has only the entry of {@link #startBeyond}, or none for 0. */
  public static Appender beyond(long last, long nowMillis) {
    return new Appender(new Chunk(startAfter(last), 0, 0, 0, 0), nowMillis);
  }

  /** Adds a notification. An empty origin is none. */
  public void add(int senderId, byte[] origin, byte[] source, int offset, int length) {
    int most = Chunk.MAX_VARINT_BYTES + 1 + origin.length + length;
    if (count > 0 && open.position() + most > CHUNK_BYTES) {
      seal(senderId, false);
    }
    if (count == 0 && open.capacity() < Chunk.HEADER_BYTES + most) {
      open = ByteBuffer.allocate(Math.max(CHUNK_BYTES, Chunk.HEADER_BYTES + most));
    }
    if (count++ == 0) {
      open.position(Chunk.HEADER_BYTES);
    }
    Chunk.write(open, origin, source, offset, length);
  }

  /** Returns the entries that are complete, so that a long commit need not keep them. */
  List<Change> takeFullChunks() {
    if (entries.isEmpty()) {
      return List.of();
    }
    List<Change> made = entries;
    entries = new ArrayList<>();
    return made;
  }

  /** Ends a commit, and returns the rest of its entries. */
  public List<Change> endCommit(int senderId) {
    if (count > 0) {
      seal(senderId, true);
    }
    return takeFullChunks();
  }

  private void seal(int senderId, boolean endsCommit) {
    byte[] value = new byte[open.position()];
    open.get(0, value);
    tail = tail.next(count, value.length, nowMillis);
    entries.add(tail.toEntry(value, senderId, endsCommit));
    count = 0;
  }
}
