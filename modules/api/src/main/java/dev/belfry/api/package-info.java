/**
 * Belfry's Java API. {@link dev.belfry.api.Belfry#open} opens a data directory; a
 * {@link dev.belfry.api.Database} reads, writes and listens. Every failure is a
 * {@link dev.belfry.api.BelfryException}.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.belfry.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
