package dev.belfry.pgwire.network;

import dev.belfry.api.Reservation;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;

/** Writes to a socket, and answers to the memory budget for what the socket has not taken yet. */
final class UnsentOutput {
  private final Channel channel;
  private final Reservation memory;
  private final Runnable onDrained;

  /** Whether the budget had no room for some of what is unsent. */
  private volatile boolean overdrawn;

  /** Whether a turn was put off until the rest is sent. For the event loop. */
  private boolean awaited;

  /** {@code onDrained} runs on the event loop, after {@link #hasRoom} has said no. */
  UnsentOutput(Channel channel, Reservation memory, Runnable onDrained) {
    this.channel = channel;
    this.memory = memory;
    this.onDrained = onDrained;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the socket.
  void write(ByteBuffer bytes) {
    int heldBytes = bytes.capacity();
    ChannelFuture written = channel.writeAndFlush(Unpooled.wrappedBuffer(bytes));
    if (!written.isDone()) {
      if (!memory.tryGrow(heldBytes)) {
        memory.overdraw(heldBytes);
        overdrawn = true;
      }
      written.addListener(done -> sent(heldBytes));
    }
  }

  /** Whether a worker may write more. */
  boolean isWritable() {
    return !overdrawn && channel.isWritable();
  }

  /**
   * Whether the event loop may begin a turn. Between transactions nothing is gained by getting
   * ahead of the client, so a stalled listener holds one buffer at most.
   */
  boolean hasRoom(boolean idle) {
    boolean room = memory.bytes() == 0 || (!idle && isWritable());
    awaited |= !room;
    return room;
  }

  private void sent(int heldBytes) {
    memory.shrink(heldBytes);
    if (memory.bytes() == 0) {
      overdrawn = false;
      if (awaited) {
        awaited = false;
        onDrained.run();
      }
    }
  }
}
