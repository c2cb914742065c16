/**
 * LISTEN and NOTIFY. The rules cited as N and H are listed in {@code docs/notify.md}.
 *
 * <h2>One notification, end to end</h2>
 *
 * <ol>
 *   <li>{@link dev.belfry.notify.StagedNotify} encodes it into the transaction's buffer.
 *   <li>Prepare leases the queue, has {@code QueueSpace} promise it room, and adds new LISTENs to
 *       the registry switched off. Whatever can be refused is refused here.
 *   <li>{@code Dispatcher.publish}, under the publish lock, makes the rows visible, flips the
 *       LISTENs, copies the buffer to the queue and asks the registry whom to wake. It signals them
 *       after unlocking.
 *   <li>A listener's {@code Inbox} claims a range under the lock, copies and filters it without the
 *       lock, and records under the lock how far it came.
 * </ol>
 *
 * <h2>Why it is safe</h2>
 *
 * <p>The package {@link dev.belfry.spi.registry} argues that no entry or wake-up is lost. Beyond
 * it:
 *
 * <ul>
 *   <li><b>Publish cannot run out of room.</b> One counter holds the head plus all prepared
 *       commits. Of any set of published commits, the last to prepare counted all the others and
 *       had the queue allocate that far.
 *   <li><b>Readers take no lease,</b> so they neither wait for a swap nor hold one up. A reader
 *       copies first, and then checks that the queue is still the one in use and that it still has
 *       the position that protected those bytes. If not, it discards the copy.
 *   <li><b>A prepared commit is tied to no plugin.</b> It holds bytes, a promise of room and
 *       interests, and a swap carries the last two over. So one that outlasts a forced swap is
 *       published to the successor, or to the stand-in of a vacant slot.
 *   <li><b>An idle listener frees its pages.</b> A wake-up that may have no entry behind it is
 *       served by a waiting poll or else in the background, by a read that delivers nothing.
 *   <li><b>A replay loses no wake-up.</b> It is served from its channel's tree, not from the queue.
 *       It clears its flag before it takes a version, and a commit sets the flag after making its
 *       version visible. A new one starts with the flag set.
 *   <li><b>No commit slips past a new channel.</b> One without rows asks, under the publish lock,
 *       whether any of its channels is retained, and if so goes through the log after all.
 *   <li><b>Spilled events are published whole.</b> The queue gets only references to their file, in
 *       the same append as the rest of their commit. A listener that is partway through them stands
 *       at the reference, and the file is deleted only once the tail has passed that.
 *   <li><b>A reused buffer has one owner.</b> A session gets its buffer back only once the queue
 *       and any retained channel have copied it, and before the outcome that lets its next
 *       transaction begin. An aborted commit leaves it with the stage. A reader takes its window
 *       out of the {@code WindowPool}, and copies each payload before giving it back.
 * </ul>
 *
 * <p>Lock order: an inbox's read lock, then the publish lock. A doorbell's monitor is taken with
 * neither held. No application code runs under any of them. A ready callback and an executor's
 * {@code execute} do run on the committing thread; a subscriber does only if no other will start.
 */
@Export(attribute = "x-friends:=dev.belfry.engine")
@Version("1.0.0")
@NullMarked
package dev.belfry.notify;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
