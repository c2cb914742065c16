/**
 * The data directory: who holds it, what it contains, and the manifest that says which parts count.
 */
@NullMarked
package dev.belfry.engine.directory;

import org.jspecify.annotations.NullMarked;
