/**
 * The {@code queue} plug point: ordered bytes between a tail and a head.
 *
 * <p>A queue knows nothing of notifications or listeners. The engine decides where the tail and
 * head are and whether a commit fits, so those decisions survive a swap; a plugin only decides
 * where the bytes live.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.queue;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
