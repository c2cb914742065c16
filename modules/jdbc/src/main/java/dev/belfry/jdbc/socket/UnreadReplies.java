package dev.belfry.jdbc.socket;

import dev.belfry.api.Reservation;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;

/** The replies that the driver has yet to read. Mostly that is one small buffer. */
final class UnreadReplies {
  /** A lone buffer up to this size is not worth reserving. */
  private static final int UNRESERVED_BYTES = 4 << 10;

  private final Queue<ByteBuffer> buffers = new ArrayDeque<>(2);
  private final Reservation memory;
  private boolean reserved;

  UnreadReplies(Reservation memory) {
    this.memory = memory;
  }

  /** Fails, having added them, if a driver that only writes has let more pile up than fits. */
  void add(ByteBuffer replies) {
    boolean isFirst = buffers.isEmpty();
    buffers.add(replies);
    if (!isFirst) {
      reserved = true;
      memory.grow(replies.capacity());
    } else if (replies.capacity() > UNRESERVED_BYTES) {
      reserved = true;
      memory.overdraw(replies.capacity());
    }
  }

  /** Leaves nothing reserved, since the driver may never read again. */
  void end(ByteBuffer lastWords) {
    if (lastWords.hasRemaining()) {
      buffers.add(lastWords);
    }
    release();
  }

  int available() {
    ByteBuffer first = buffers.peek();
    return first == null ? 0 : first.remaining();
  }

  /** There must be some. */
  int read(byte[] target, int offset, int length) {
    ByteBuffer first = buffers.element();
    int count = Math.min(length, first.remaining());
    first.get(target, offset, count);
    if (!first.hasRemaining()) {
      buffers.remove();
      if (reserved && buffers.isEmpty()) {
        release();
      }
    }
    return count;
  }

  private void release() {
    reserved = false;
    memory.close();
  }
}
