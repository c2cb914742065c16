package dev.belfry.nbtree;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One version of one page. It is in a frame, in a slot of the file, or in both, until it is
 * discarded and is in neither. {@link PageCache} moves it, holding its monitor.
 */
final class Image extends VersionLink {
  private static final long ABSENT = 1L << 31;
  private static final long PINS = ABSENT - 1;
  private static final long GENERATION = 1L << 32;
  private static final byte[] NO_BYTES = {};
  private static final VarHandle STATE;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(Image.class, "state", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no field for an image's state", e);
    }
  }

  /** Its place in the file, or {@link Location#NONE}. */
  volatile long location;

  /** Whether it was used since the clock's hand last passed. A lost update does no harm. */
  boolean referenced;

  /** From the top: how often it has lost a frame, whether it lacks one now, and its pins. */
  private volatile long state = ABSENT;

  private FramePool.@Nullable Frame frame;

  /** The frame's bytes, one cache miss nearer. */
  private byte[] bytes = NO_BYTES;

  Image(long version, long location) {
    super(version);
    this.location = location;
  }

  /** The page, valid under a pin or the monitor, or if {@link #isUnmovedSince} says so after. */
  byte[] bytes() {
    return bytes;
  }

  FramePool.@Nullable Frame frame() {
    return frame;
  }

  /** Keeps it in its frame until {@link #unpin}; false if it has none. */
  boolean tryPin() {
    for (long seen = state; (seen & ABSENT) == 0; seen = state) {
      if (STATE.weakCompareAndSet(this, seen, seen + 1)) {
        touch();
        return true;
      }
    }
    return false;
  }

  void unpin() {
    STATE.getAndAdd(this, -1L);
  }

  boolean isPinned() {
    return (state & PINS) != 0;
  }

  /** Starts a read without a pin. */
  long observe() {
    touch();
    return state;
  }

  /** Whether it has been in one frame ever since it was observed. */
  boolean isUnmovedSince(long observed) {
    VarHandle.acquireFence();
    return (state & ~PINS) == (observed & ~PINS) && (observed & ABSENT) == 0;
  }

  /** Takes a filled frame, pinned once. */
  void occupy(FramePool.Frame filled) {
    frame = filled;
    bytes = filled.bytes;
    state = (state & ~ABSENT) + 1;
    filled.owner = this;
  }

  /** Shuts readers out of its frame; false if one has it pinned. */
  boolean tryClaim() {
    long seen = state;
    return (seen & PINS) == 0 && STATE.compareAndSet(this, seen, (seen + GENERATION) | ABSENT);
  }

  /** Lets readers back into a claimed frame. */
  void unclaim() {
    STATE.getAndAdd(this, -ABSENT);
  }

  /** Gives up a claimed frame. */
  void vacate() {
    frame = null;
    bytes = NO_BYTES;
  }

  /** Keeps the bytes for whoever has them pinned, but as no frame of the pool. */
  void detach() {
    frame = null;
  }

  @Override
  void discard(PageCache cache) {
    cache.discard(this);
  }

  private void touch() {
    // Writing only on a change keeps a hot page's cache line shared among cores.
    if (!referenced) {
      referenced = true;
    }
  }
}
