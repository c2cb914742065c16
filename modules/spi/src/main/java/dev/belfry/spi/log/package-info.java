/**
 * The {@code log} slot: a log that the members of a cluster agree on. It is chosen at start, and
 * never swapped. The choice {@code local} is no plugin: the engine then commits to its own log.
 *
 * <p>A log knows nothing of commits. It puts opaque entries in one order, keeps them on a majority
 * of the members' disks, and says who may append. The engine's side is the
 * {@link dev.belfry.spi.log.Replica}.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.log;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
