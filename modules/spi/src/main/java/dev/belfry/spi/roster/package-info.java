/**
 * The engine's side of the {@code registry} plug point: listeners' positions, their reads and the
 * tail. It lies here so that the contract suite drives a registry with the engine's own code. It is
 * exported to those two alone, and no release promises these types.
 *
 * <p>{@link dev.belfry.spi.registry} argues why the moves are safe.
 */
@Export(attribute = "x-friends:='dev.belfry.engine,dev.belfry.testkit'")
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.roster;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
