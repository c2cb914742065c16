/**
 * Trees that live on the heap.
 *
 * <p>Nodes never change: an update copies the path to each leaf that it touches. A snapshot is thus
 * a map of roots, readers need no lock, and the collector frees old versions.
 *
 * <p>A checkpoint writes every entry to a new file, flushes it, renames it over the last one and
 * flushes the directory. A crash leaves one whole file or the other.
 */
@NullMarked
package dev.belfry.index.memory;

import org.jspecify.annotations.NullMarked;
