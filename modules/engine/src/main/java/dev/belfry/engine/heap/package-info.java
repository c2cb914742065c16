/**
 * The file seam on the heap, for an engine that touches no disk. Everything above the seam is the
 * same as on a disk, so such an engine logs, checkpoints and spills like any other.
 */
@NullMarked
package dev.belfry.engine.heap;

import org.jspecify.annotations.NullMarked;
