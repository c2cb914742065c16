package dev.belfry.spi.scan;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * One worker's share of a scan. For one thread at a time, though not always the same one. What its
 * walker throws must be passed on, and fails the scan.
 *
 * <p>Work is taken in <em>units</em> of consecutive leaves. Units are numbered from 0, without
 * gaps, in the scan's direction, and are taken in that order. A participant ends one before it
 * takes the next.
 */
@ConsumerType
public interface Participant {
  /**
   * Has its walker {@linkplain LeafWalker#read read} one leaf, or ends a unit without reading any.
   * Returns false, having read nothing, once no work is left for it. It may wait only for another
   * participant that is inside this method.
   */
  boolean advance();

  /** The unit that the last advance belonged to. */
  long unit();

  /** Whether the last advance ended that unit. */
  boolean endedUnit();
}
