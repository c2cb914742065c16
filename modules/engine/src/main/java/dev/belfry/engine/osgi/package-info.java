/**
 * Runs the engine under Declarative Services: plugin services go in, and a {@code Belfry} service
 * for each bundle comes out. While the data directory cannot be opened, the {@code BelfryException}
 * that says why is a service instead, with its message as {@code service.description}.
 */
@NullMarked
package dev.belfry.engine.osgi;

import org.jspecify.annotations.NullMarked;
