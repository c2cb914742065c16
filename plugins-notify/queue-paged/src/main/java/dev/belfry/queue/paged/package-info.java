/**
 * A queue plugin that caches its newest pages and spills the rest to files.
 *
 * <p>The pages from {@code firstCached} to the allocated end are in memory, and those from the tail
 * up to it are in segment files. Only {@code allocate} moves that boundary, under the queue's lock
 * and before a commit is logged, so a disk fault refuses that commit and loses nothing.
 *
 * <p>Appends and reads take no lock. A page is spilled only once it is full, so an append never
 * meets a spill. The boundary is moved after the page is on disk and before its frame is reused; a
 * reader that finds, after copying, that the boundary has passed its page reads the file instead.
 */
@NullMarked
package dev.belfry.queue.paged;

import org.jspecify.annotations.NullMarked;
