/**
 * What a transaction does before it commits: it reads versions, takes locks and stages changes.
 *
 * <p>A writer holds its table's name shared, and the primary and unique keys that it touches
 * exclusively, absent ones too. It reads the newest version only <i>after</i> it has a key's lock,
 * and the previous holder let go only after publishing, so what it reads stays true until it
 * commits. A change of definition holds the name exclusively, which makes row locks needless.
 *
 * <p>Everything staged is one immutable {@link dev.belfry.engine.transaction.StagedChanges}. A
 * savepoint, the undoing of a failed call and a scan's view of its own transaction are each a
 * reference to one.
 */
@NullMarked
package dev.belfry.engine.transaction;

import org.jspecify.annotations.NullMarked;
