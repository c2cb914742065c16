/**
 * The {@code index} plug point: ordered trees of byte keys and values, with snapshots and
 * checkpoints. Keys compare as unsigned bytes. Failures are
 * {@link dev.belfry.api.BelfryException}s.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.index;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
