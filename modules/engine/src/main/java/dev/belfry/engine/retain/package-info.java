/**
 * The trees of retained channels. They are ordinary trees of the store, changed only by ordinary
 * log records, so recovery, backups and swaps need to know nothing of them.
 *
 * <h2>Why it is safe</h2>
 *
 * <ul>
 *   <li><b>Positions follow commit order.</b> The leader of a commit group gives them out, under
 *       the pipeline's turn, continuing from the tree's last entry. A group that fails leaves no
 *       entry and so no hole.
 *   <li><b>So do those of spilled events.</b> {@code SpilledEvents} gives them out beforehand,
 *       while every other commit on the same feed is held back, and commits them as a delta.
 *   <li><b>None is seen and then reused.</b> A group that adds to a channel is flushed before its
 *       version can be read. Trimming never removes a tree's last entry, but empties it. A dropped
 *       channel's last position stays in its database's tree, and a namesake starts beyond it.
 *   <li><b>A replay has no seam.</b> A reader only ever asks the newest version for what follows
 *       its position. Positions are consecutive, so it can tell when that has been trimmed.
 *   <li><b>Trimming needs no lock.</b> One thread does it. It removes entries that nobody else
 *       writes, and an emptied entry keeps what the leader reads from it. Changes to the tree of a
 *       channel that was dropped meanwhile are passed over when they are applied.
 * </ul>
 */
@NullMarked
package dev.belfry.engine.retain;

import org.jspecify.annotations.NullMarked;
