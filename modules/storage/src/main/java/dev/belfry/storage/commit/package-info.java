/**
 * Takes a prepared transaction through log, apply and publish, and keeps the result on disk.
 *
 * <p>Commits form groups. One thread at a time, the leader, holds the pipeline's <i>turn</i> and
 * takes a group through all three steps, so log order, version order and notification order are one
 * order. Readers and bare notifications never need the turn, and so never wait for a flush.
 *
 * <p>A group is written to the log first, since a full disk may refuse that and an update cannot be
 * undone. It is then applied to a version that nobody can see yet, and only then flushed. A commit
 * that meets a damaged page is taken out of the log again, so it does not stop recovery at that
 * page. A crash before that leaves a record which cannot be told from an acknowledged one whose
 * page was damaged later. Recovery refuses both, since skipping the second would lose a commit.
 *
 * <p>A version is published only after its records are flushed, and its notifications are appended
 * only after it is visible. So nobody hears of a commit that a crash can undo, and whoever hears of
 * one can see it. Row locks are given back after that, so their next holder reads the newest row.
 *
 * <p>Before that, the {@code Publisher} may add changes to a commit, as the engine does for the
 * notifications of retained channels. Such a group is always flushed.
 *
 * <p>A bulk-built tree is too large for the log. It is first attached <i>unclaimed</i>, which no
 * reader can see, and checkpointed. The transaction then commits through the log like any other,
 * with a definition that claims the tree. Recovery drops the trees that nothing came to claim.
 *
 * <p>Changes too large for the log are built into a tree in the same way, and the record claims it
 * as a <i>delta</i> of the tree that they change. From that version on, readers lay the delta over
 * the tree, so the commit is all there at once, and other commits are held up for one record only.
 * Three rules keep that view right while {@code DeltaFolder} copies the delta in, at any speed and
 * any number of times:
 *
 * <ul>
 *   <li>Folding only copies, or in a store on the heap moves, so a key reads the same before and
 *       after. That is why it needs no log record, and why recovery and a swap's catch-up give the
 *       same rows however far it had come.
 *   <li>A later logged change to a key also removes that key from the tree's deltas, in the same
 *       version. A step reads the delta under the turn, so it never copies what was removed.
 *   <li>A tree's deltas are read newest on top and folded oldest first, and each is dropped in the
 *       version that copies its last entry.
 * </ul>
 *
 * <h2>In a cluster</h2>
 *
 * <p>A group is replicated first and applied after, since a leader can be deposed and an update
 * cannot be undone. {@code Proposer} has one group under way at a time, so that what the publisher
 * adds to it follows from the version that it will be applied to. Every member then takes it
 * through the same three steps, from the same bytes and under the same commit numbers, so equal
 * numbers mean equal data. A member's own log is flushed lazily: the cluster's log still has what a
 * crash takes from it, a group that comes again is passed over by its numbers, and a gap stops the
 * member.
 *
 * <ul>
 *   <li>A commit is acknowledged, and heard of anywhere, only once it has been applied, and so only
 *       once a majority has flushed it. One whose entry was appended and not seen to be applied is
 *       in doubt. If it comes after all, it is applied like another member's.
 *   <li>Bulk trees go ahead of their commit as an {@code Upload}, which takes effect only if a
 *       group claims it. Their ids are committed before that, so an id means one tree on every
 *       member.
 *   <li>Such trees stay attached while their claim is in doubt, also across a restart, since a
 *       store never takes an id twice. A new leader's first group drops those that are still
 *       unclaimed: whatever an earlier leader appended comes before it, or never.
 * </ul>
 *
 * <p>Locks are taken in this order: swap, held commits, checkpoint or proposing, turn, and then
 * either the queue of waiting commits or the publisher's.
 */
@Export(attribute = "x-friends:=dev.belfry.engine")
@org.osgi.annotation.versioning.Version("1.0.0")
@NullMarked
package dev.belfry.storage.commit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
