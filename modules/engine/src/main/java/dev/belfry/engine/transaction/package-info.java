/**
 * What a transaction does before it commits: it reads versions, takes locks and stages changes.
 *
 * <p>A writer holds its table's name shared, and the primary and unique keys that it touches
 * exclusively, absent ones too. It reads the newest version only <i>after</i> it has a key's lock,
 * and the previous holder let go only after publishing, so what it reads stays true until it
 * commits. Only a key share may be held beside it, and a writer that changes a key waits for those.
 * A change of definition holds the name exclusively, which makes row locks needless.
 *
 * <p>Everything staged is one immutable {@code StagedChanges}. A savepoint, the undoing of a failed
 * call and a scan's view of its own transaction are each a reference to one.
 *
 * <h2>Why spilling is safe</h2>
 *
 * <p>When its share of memory is full, a {@code Stage} writes its entries into <i>runs</i>: built
 * trees of the store, which belong to no version, so that a crash simply discards them.
 *
 * <ul>
 *   <li><b>It changes nothing that can be seen.</b> A run says what the entries said, and reads lay
 *       the runs over the committed tree, oldest first, under the entries still in the heap. Each
 *       step of a spill builds first and then swaps a reference, so a failure loses nothing.
 *   <li><b>No run is freed under a reader.</b> The stage frees a run once neither its present
 *       state, a mark nor a lock refers to it. A cursor has holds of its own. Every other view ends
 *       before the next point at which a spill may happen.
 *   <li><b>Savepoints survive.</b> A mark keeps the runs that it had, and {@code MarkJournal} keeps
 *       on disk the entries that it had in the heap.
 *   <li><b>No lock lapses.</b> {@code Locker} says how a lock moves out of the lock table, and
 *       {@code SpilledLocks} how it is waited for and given back.
 *   <li><b>The commit is atomic.</b> Each tree's runs are merged into one, which is checkpointed,
 *       and one log record claims them all. The locks are kept until that is visible, as for any
 *       commit; the storage package argues the rest.
 * </ul>
 */
@NullMarked
package dev.belfry.engine.transaction;

import org.jspecify.annotations.NullMarked;
