package dev.belfry.spi.scan;

import org.osgi.annotation.versioning.ProviderType;

/**
 * An opaque point in one scan, which fixes the current value of every list and skipped column.
 * Immutable, and meaningful to all the walkers of that scan.
 */
@ProviderType
public interface Position {}
