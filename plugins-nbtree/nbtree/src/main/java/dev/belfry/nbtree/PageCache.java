package dev.belfry.nbtree;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import dev.belfry.nbtree.FramePool.Frame;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Moves images between frames and the file. Thread-safe. When it can neither write nor drop an
 * image it goes over its budget, so that only {@link #ensureRoom} fails for lack of disk.
 */
final class PageCache {
  private static final int MAX_FRAMES = 1 << 29;

  /** The share of the memory budget that it never gives up, so that commits keep their speed. */
  private static final int KEPT_BUDGET_DIVISOR = 16;

  final PageFile file;
  final LossyCounter hits = new LossyCounter();

  private final FramePool pool;
  private final LongAdder misses = new LongAdder();
  private final LongAdder evictions = new LongAdder();

  /** While this is set, only images that are already in the file are evicted. */
  private volatile @Nullable BelfryException writeFailure;

  PageCache(PageFile file, long budgetBytes) {
    this.file = file;
    pool = new FramePool((int) Math.min(MAX_FRAMES, budgetBytes / Page.BYTES));
  }

  /** Shares the budget with other work. {@code afterShrinking} lets go of dropped frames. */
  void useMemory(MemoryBudget budget, Runnable afterShrinking) {
    Reservation memory = budget.reserveForCache("the page cache", bytes -> {
      pool.giveUp(bytes);
      if (pool.size() > pool.capacity()) {
        while (!pool.shrink() && evictOne()) {}
        afterShrinking.run();
      }
    });
    pool.drawOn(memory, budget.limitBytes() / KEPT_BUDGET_DIVISOR);
  }

  /** A new image, pinned, whose bytes the caller fills. */
  Image create(long version) {
    Image image = new Image(version, Location.NONE);
    image.occupy(takeFrame());
    return image;
  }

  /** Pins an image, and says whether that took a read. */
  boolean pin(Image image) {
    return pin(image, null);
  }

  /** The same, reading through {@code ahead} if there is one. */
  boolean pin(Image image, @Nullable ReadAhead ahead) {
    if (image.tryPin()) {
      hits.increment();
      return false;
    }
    return load(image, ahead);
  }

  private boolean load(Image image, @Nullable ReadAhead ahead) {
    // Emptying a frame takes its image's monitor, so this must come before taking ours.
    Frame frame = takeFrame();
    boolean loaded = false;
    try {
      synchronized (image) {
        if (!image.tryPin()) {
          if (ahead == null) {
            read(image, frame.bytes);
          } else {
            ahead.read(locationOf(image), frame.bytes);
          }
          image.occupy(frame);
          loaded = true;
          misses.increment();
        }
      }
    } finally {
      if (!loaded) {
        pool.giveBack(frame);
      }
    }
    return loaded;
  }

  /** Copies an image without caching it; false if it has been discarded. */
  boolean copy(Image image, byte[] page) {
    synchronized (image) {
      if (image.frame() != null) {
        System.arraycopy(image.bytes(), 0, page, 0, Page.BYTES);
      } else if (image.location != Location.NONE) {
        read(image, page);
      } else {
        return false;
      }
      return true;
    }
  }

  /** Like {@link #copy}, but from the file whenever the image is there. */
  boolean copyVerified(Image image, byte[] page) {
    synchronized (image) {
      if (image.location == Location.NONE) {
        return copy(image, page);
      }
      read(image, page);
      return true;
    }
  }

  /** Hands an image the slot that holds a copy of it or, with no location, takes its slot away. */
  void relocate(Image image, long location) {
    synchronized (image) {
      if (image.frame() == null && image.location == Location.NONE) {
        file.release(location);
      } else {
        file.release(image.location);
        image.location = location;
      }
    }
  }

  /** Frees an image's frame and slot. */
  void discard(Image image) {
    synchronized (image) {
      Frame frame = image.frame();
      if (frame != null && image.tryClaim()) {
        image.vacate();
        pool.giveBack(frame);
      } else if (frame != null) {
        // A cursor has outlived its snapshot, and may still be reading.
        image.detach();
        pool.remove(frame);
      }
      file.release(image.location);
      image.location = Location.NONE;
    }
  }

  /** Frees the frame of an image that a long scan has passed, if frames are scarce. */
  void evictIfFull(Image image) {
    if (pool.size() >= pool.capacity()) {
      evict(image);
    }
  }

  /** Gets back within the budget, or fails because that needs a write which fails. */
  void ensureRoom() {
    if (pool.size() <= pool.capacity() && writeFailure == null) {
      return;
    }
    writeFailure = null;
    while (!pool.shrink()) {
      if (!evictOne()) {
        BelfryException failure = writeFailure;
        if (failure != null) {
          throw new BelfryException(
              failure.code(),
              "the page cache is full of changes that cannot be saved: " + failure.getMessage(),
              failure);
        }
        return;
      }
    }
  }

  /** Changes whenever a frame leaves the cache for good. */
  long framesDropped() {
    return pool.removals();
  }

  void addStatistics(Map<String, Long> statistics) {
    statistics.put("cache_bytes", (long) pool.size() * Page.BYTES);
    statistics.put("cache_limit_bytes", (long) pool.maxCapacity * Page.BYTES);
    statistics.put("cache_hits", hits.sum());
    statistics.put("cache_misses", misses.sum());
    statistics.put("cache_evictions", evictions.sum());
    file.addStatistics(statistics);
  }

  void releaseFrames() {
    pool.clear();
  }

  private void read(Image image, byte[] page) {
    file.read(locationOf(image), page);
  }

  private static long locationOf(Image image) {
    if (image.location == Location.NONE) {
      throw snapshotClosed();
    }
    return image.location;
  }

  static BelfryException snapshotClosed() {
    return new BelfryException(SqlState.CLOSED, "a page was read after its snapshot was closed");
  }

  private Frame takeFrame() {
    while (true) {
      Frame frame = pool.poll();
      if (frame != null) {
        return frame;
      }
      if (!evictOne()) {
        pool.overdraw();
      }
    }
  }

  /** Tries to empty a frame; false if there is none to try. */
  private boolean evictOne() {
    Image victim = pool.nextVictim(writeFailure != null);
    if (victim != null) {
      evict(victim);
    }
    return victim != null;
  }

  /** Frees an image's frame, unless it is pinned or cannot be written. */
  void evict(Image image) {
    synchronized (image) {
      Frame frame = image.frame();
      if (frame == null || !image.tryClaim()) {
        return;
      }
      try {
        if (image.location == Location.NONE) {
          image.location = file.write(frame.bytes);
        }
      } catch (BelfryException e) {
        writeFailure = e;
      } finally {
        if (image.location == Location.NONE) {
          image.unclaim();
        } else {
          image.vacate();
          pool.giveBack(frame);
          evictions.increment();
        }
      }
    }
  }
}
