package dev.belfry.pgwire.protocol;

import dev.belfry.pgwire.message.Frame;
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

  /** About what a frame costs besides its body. */
  private static final int OVERHEAD_BYTES = 64;

  private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private final Runnable onRoom;

  /** {@code onRoom} runs on the taking thread whenever the inbox gets back under half full. */
  public Inbox(Runnable onRoom) {
    this.onRoom = onRoom;
  }

  public void add(Frame frame) {
    bytes.addAndGet(cost(frame));
    frames.add(frame);
  }

  public boolean isFull() {
    return bytes.get() >= FULL_BYTES;
  }

  @Nullable
  Frame peek() {
    return frames.peek();
  }

  void removeFirst() {
    long cost = cost(frames.remove());
    long left = bytes.addAndGet(-cost);
    if (left < ROOMY_BYTES && left + cost >= ROOMY_BYTES) {
      onRoom.run();
    }
  }

  private static long cost(Frame frame) {
    return (long) frame.body().length + OVERHEAD_BYTES;
  }
}
