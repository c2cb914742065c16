/**
 * B-link trees of versioned pages, cached in a bounded pool of frames and stored in one file.
 *
 * <h2>Why readers need no latch</h2>
 *
 * <p>Links between pages are page ids. A tree's {@code PageTable} maps an id to a chain of
 * <em>images</em>, newest first, each stamped with the version that made it. A reader takes the
 * first image that is no newer than its snapshot. The one updater changes only images with its own
 * stamp, which no snapshot selects, so each reader sees a tree that never changes. No split or
 * merge can race a scan, and no reader ever has to move right; that is why only leaves have links
 * and high keys.
 *
 * <p>{@code Versions} unlinks an image once no open snapshot selects it. Holding the newest version
 * and pruning share a lock, and only the newest version can gain a holder, so nothing that is
 * pruned can be wanted again.
 *
 * <h2>Why frames can be recycled</h2>
 *
 * <p>An image gives up its frame only by an atomic step that needs its pin count to be zero, and
 * that advances its generation. Cursors read leaves under a pin. Inner pages, which all threads
 * share, and the leaf of a single get are read without one, and the answer is used only if the
 * generation has not moved. Reading, writing, moving and discarding an image all hold its monitor.
 * No thread holds two images' monitors, and the locks of the frame pool and the slot map are taken
 * last.
 *
 * <h2>Why looking ahead is harmless</h2>
 *
 * <p>{@code LeafGuesses} only starts loads into the processor's cache, and nothing that it loads is
 * used, so its frames may be stale or recycled. {@code ReadAhead} fetches slots that may be freed
 * and rewritten before their turn. It gives out a page only under the image's monitor, and only if
 * the page has the checksum of that image's location.
 *
 * <h2>Why a crash loses no checkpoint</h2>
 *
 * <p>A page is written only to a free slot: one that no image owns, and that no header which might
 * be on disk leads to. A checkpoint writes its pages and its catalog, flushes, and only then writes
 * the header's two copies, with a flush after each. So one copy is always whole and leads to whole
 * data, and once a checkpoint has returned either copy alone leads to it. Each pointer carries the
 * checksum of the page that it names, so a lost or misplaced write is caught like a flipped bit.
 *
 * <p>{@code FlushPacer} adds flushes and rests among a checkpoint's writes, and changes none of
 * that order. It rests with no lock that a reader or the updater needs.
 *
 * <p>A failed flush may have lost pages that are no longer in memory. The store then refuses every
 * later checkpoint, and the last good one stays intact for recovery.
 */
@NullMarked
package dev.belfry.nbtree;

import org.jspecify.annotations.NullMarked;
