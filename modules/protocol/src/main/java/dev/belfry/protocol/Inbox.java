package dev.belfry.protocol;

import dev.belfry.api.Reservation;
import dev.belfry.protocol.message.Frame;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The frames that have arrived and wait their turn. One thread may add while another takes. */
public final class Inbox {
  /** Enough for COPY to parse one stretch while the next arrives. */
  private static final int FULL_BYTES = 1 << 20;

  /** Reading resumes only here, so that the reader is woken for a stretch and not for a frame. */
  private static final int ROOMY_BYTES = FULL_BYTES / 2;

  private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private final Reservation memory;
  private final Runnable onRoom;

  /** Whether memory is so short that nothing more should be read until it is empty. */
  private volatile boolean cramped;

  /** What is still reserved for the frame that was taken last. For the taking thread. */
  private long takenBytes;

  /** {@code onRoom} runs on the taking thread whenever the inbox may no longer be full. */
  public Inbox(Reservation memory, Runnable onRoom) {
    this.memory = memory;
    this.onRoom = onRoom;
  }

  /** Fails if the whole memory budget is spent, which must end the connection. */
  public void add(Frame frame) {
    long cost = Frame.heapBytes(frame.length());
    if (!memory.tryGrow(cost)) {
      memory.growToLimit(cost);
      cramped = true;
    }
    bytes.addAndGet(cost);
    frames.add(frame);
  }

  /** For the adding thread. */
  public boolean isFull() {
    long waiting = bytes.get();
    if (waiting == 0) {
      cramped = false;
    }
    return cramped || waiting >= FULL_BYTES;
  }

  /** Asking for a frame says that the one before is no longer needed. */
  @Nullable
  Frame peek() {
    if (takenBytes > 0) {
      memory.shrink(takenBytes);
      takenBytes = 0;
    }
    return frames.peek();
  }

  void removeFirst() {
    long cost = Frame.heapBytes(frames.remove().length());
    takenBytes += cost;
    long left = bytes.addAndGet(-cost);
    if ((left < ROOMY_BYTES && left + cost >= ROOMY_BYTES) || (left == 0 && cramped)) {
      onRoom.run();
    }
  }
}
