/**
 * The index and scan slots, and which plugins an engine starts with. The notify module has the
 * other two slots.
 */
@NullMarked
package dev.belfry.engine.plugins;

import org.jspecify.annotations.NullMarked;
