package dev.belfry.api;

/**
 * Where a sequence stands.
 *
 * @param isDrawn whether {@code value} has been given out, and is not the next to be
 */
public record SequencePosition(long value, boolean isDrawn) {}
