/**
 * Tells a {@link dev.belfry.api.ChangeTracker} which rows the commits have changed. It listens
 * where a group is published, so it hears of every commit, wherever that was staged.
 *
 * <p>One monitor, that of {@code Trackers}, guards all trackers. A group becomes visible and is
 * noted in one hold of it, and a taker acquires its version and empties its notes in another. So
 * the notes are those of exactly the commits between two taken versions. Nothing under the monitor
 * reads a page, waits or calls out: it is the last lock in the order, after the turn and the
 * publish lock.
 *
 * <p>The notes are references to the commit's own lists of changes. The rows come from the trees
 * later, on the taker's thread: the new ones from the version that it takes, the old ones from the
 * version before the first noted group. That has the same rows in the watched tables as the version
 * taken last, which therefore need not be held while nothing happens.
 *
 * <p>Whatever cannot be told by keys makes a table <i>unknown</i>, which is always safe: a new tree
 * or layout, notes beyond their limit, a store that was closed meanwhile, or a version that did not
 * come through the publisher.
 */
@NullMarked
package dev.belfry.engine.track;

import org.jspecify.annotations.NullMarked;
