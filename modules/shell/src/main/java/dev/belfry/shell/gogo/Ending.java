package dev.belfry.shell.gogo;

import org.jspecify.annotations.Nullable;

/**
 * How a shell has ended.
 *
 * @param lastAct a change to the bundles that it ran on, which is still to be made. From then on
 *     this bundle may be unable to load another class.
 */
public record Ending(int status, @Nullable Runnable lastAct) {}
