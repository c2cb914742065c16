/**
 * The one owner of an engine's settings: where values come from, which wins, and how they change.
 *
 * <p>A value given at the start overrides a stored one, and that overrides the file's.
 * Configuration Admin is not a layer but a way to store: what differs from its last accepted
 * configuration is a change, and the rest is left alone. That configuration is stored with the
 * values, so that the later of two changes wins across a restart too.
 *
 * <p>The choice of a plugin is never stored here. It is a swap, which the manifest records.
 */
@NullMarked
package dev.belfry.engine.settings;

import org.jspecify.annotations.NullMarked;
