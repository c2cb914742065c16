/**
 * The {@code scan} plug point: how the leaves of one scan are divided among its workers.
 *
 * <p>The engine owns the conditions, the threads and the rows. For each parallel scan it asks the
 * plugin for a {@link dev.belfry.spi.scan.Coordinator}, and joins one
 * {@link dev.belfry.spi.scan.Participant} to it per worker. Each participant moves its own
 * {@link dev.belfry.spi.scan.LeafWalker}, and together they must read each leaf that holds a match
 * exactly once.
 *
 * <p>Between two calls a participant may be left alone for good, because its output is full or it
 * has no thread. So it must hold nothing then that another would wait for. It may keep unfinished
 * work, which the scan's caller takes over by calling it.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.scan;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
