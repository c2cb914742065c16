/** Runs the relay under Declarative Services. */
@NullMarked
package dev.belfry.relay.osgi;

import org.jspecify.annotations.NullMarked;
