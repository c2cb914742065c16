/**
 * The engine's side of the {@code registry} plug point: listeners' positions, their reads and the
 * tail. {@link dev.belfry.spi.registry} argues why the moves are safe.
 */
@NullMarked
package dev.belfry.notify.roster;

import org.jspecify.annotations.NullMarked;
