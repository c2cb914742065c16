package dev.belfry.spi.scan;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One participant's view of a scan: a cursor on the leaves, and an odometer whose target is the
 * next key that could match. The target starts at the scan's near end. A walker is only ever moved
 * in the scan's direction, and its target catches up with whichever leaf it is given. Any call may
 * throw; the engine then {@linkplain Coordinator#stop stops} the scan. For one thread at a time. A
 * cancelled scan or an unreadable page is a {@link dev.belfry.api.BelfryException}.
 */
@ProviderType
public interface LeafWalker {
  /** How a scan goes on from a leaf. Immutable. */
  enum Move {
    /** To the sibling. */
    STEP,
    /** From the root, since no leaf before the target's holds a match. */
    DESCEND,
    /** Not at all, since no later leaf holds a match. */
    END
  }

  /** Starts a primitive scan: goes from the root to the target's leaf. */
  void descend();

  /** Goes to a leaf that is the {@link #siblingId} of one that any walker of the scan was on. */
  void stepTo(long leafId);

  /** The id of the leaf that it last went to. */
  long leafId();

  /** The id of the leaf after that in the scan's direction, or {@code LeafCursor.NO_LEAF}. */
  long siblingId();

  /** Collects the matches of the leaf that it has just gone to, and moves the target past it. */
  Move read();

  /** The target. */
  Position save();

  /** Takes over a target that another walker saved. */
  void restore(Position target);

  /**
   * Confines it to the part between two results of {@link ScanWork#split}, where null is the scan's
   * own end. Returns false if nothing there can match.
   */
  boolean confine(@Nullable Position from, @Nullable Position to);
}
