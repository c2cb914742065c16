package dev.belfry.nbtree;

import dev.belfry.api.Reservation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames, allocated as needed, and the clock that picks which to empty. Thread-safe. */
final class FramePool {
  /** After a fruitless sweep the pool may grow by this fraction, which pays for the sweep. */
  private static final int OVERDRAFT_DIVISOR = 64;

  /** The capacity follows the memory budget in steps of this many frames: 1 MiB of pages. */
  private static final int STEP_FRAMES = 128;

  /** A frame's page, and the objects that lead to it. */
  private static final int FRAME_BYTES = Page.BYTES + 128;

  final int maxCapacity;

  private final List<Frame> frames = new ArrayList<>();

  /** A stack, since the frame that was freed last may still be in the processor's cache. */
  private final ArrayDeque<Frame> free = new ArrayDeque<>();

  private volatile int size;
  private volatile long removals;
  /** The frames that it has memory for. */
  private volatile int capacity;

  private int minCapacity;
  private @Nullable Reservation memory;
  private int limit;
  private int hand;

  /** Memory for one page. */
  static final class Frame {
    final byte[] bytes = new byte[Page.BYTES];
    volatile @Nullable Image owner;
    private int index;
  }

  FramePool(int capacity) {
    this.maxCapacity = capacity;
    this.capacity = capacity;
    limit = capacity;
  }

  /** From now on it holds {@code minBytes} whatever the budget says, and more as that allows. */
  synchronized void drawOn(Reservation reservation, long minBytes) {
    memory = reservation;
    minCapacity = (int) Math.min(maxCapacity, Math.max(STEP_FRAMES, minBytes / FRAME_BYTES));
    capacity = Math.min(maxCapacity, Math.max(minCapacity, frames.size()));
    limit = capacity;
    reservation.overdraw((long) capacity * FRAME_BYTES);
  }

  /** Lowers the capacity by at least these bytes if it can. {@link #shrink} then drops frames. */
  synchronized void giveUp(long bytes) {
    int given = (int) Math.min(capacity - minCapacity, bytes / FRAME_BYTES + STEP_FRAMES);
    if (memory != null) {
      capacity -= given;
      limit = capacity;
      memory.shrink((long) given * FRAME_BYTES);
    }
  }

  int capacity() {
    return capacity;
  }

  int size() {
    return size;
  }

  /** How many frames it has left to the collector, one by one. */
  long removals() {
    return removals;
  }

  /** An empty frame, or null if one must be emptied first. */
  synchronized @Nullable Frame poll() {
    Frame frame = free.pollLast();
    if (frame == null && frames.size() + 1 >= capacity) {
      extend(); // One frame early, so that a pool that can still grow never looks full.
    }
    if (frame == null && frames.size() < limit) {
      frame = new Frame();
      frame.index = frames.size();
      frames.add(frame);
      size = frames.size();
    }
    return frame;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the monitor.
  private void extend() {
    int added = Math.min(STEP_FRAMES, maxCapacity - capacity);
    if (added > 0 && memory != null && memory.tryGrow((long) added * FRAME_BYTES)) {
      capacity += added;
      limit = Math.max(limit, capacity);
    }
  }

  synchronized void giveBack(Frame frame) {
    frame.owner = null;
    free.addLast(frame);
  }

  /** Lets the pool grow past its capacity, because no frame can be emptied. */
  synchronized void overdraw() {
    limit = frames.size() + 1 + capacity / OVERDRAFT_DIVISOR;
  }

  /** Drops empty frames that are over the capacity, and says whether that was enough. */
  synchronized boolean shrink() {
    limit = capacity;
    while (frames.size() > capacity && !free.isEmpty()) {
      remove(free.removeLast());
    }
    return frames.size() <= capacity;
  }

  /** Leaves a frame to the collector. */
  synchronized void remove(Frame frame) {
    if (frame.index < frames.size() && frames.get(frame.index) == frame) {
      Frame last = frames.get(frames.size() - 1);
      last.index = frame.index;
      frames.set(last.index, last);
      frames.remove(frames.size() - 1);
      removals++;
      size = frames.size();
    }
  }

  /** An unpinned image that has not been used lately, or failing that any unpinned one. */
  synchronized @Nullable Image nextVictim(boolean writtenOnly) {
    int count = frames.size();
    for (int step = 0; step < 2 * count; step++) {
      hand = hand + 1 < count ? hand + 1 : 0;
      Image image = frames.get(hand).owner;
      if (image == null || image.isPinned() || (writtenOnly && image.location == Location.NONE)) {
        continue;
      }
      if (!image.referenced || step >= count) {
        return image;
      }
      image.referenced = false;
    }
    return null;
  }

  synchronized void clear() {
    frames.clear();
    free.clear();
    size = 0;
    if (memory != null) {
      memory.close();
      memory = null;
    }
  }
}
