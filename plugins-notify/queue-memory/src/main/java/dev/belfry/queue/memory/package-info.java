/**
 * A queue plugin that is a bounded ring on the heap.
 *
 * <p>It needs no lock to append or read: the engine never appends a whole capacity past the tail,
 * and never vouches for a read from before the tail, so the two touch different bytes.
 */
@NullMarked
package dev.belfry.queue.memory;

import org.jspecify.annotations.NullMarked;
