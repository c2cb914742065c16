/** Runs the gateway under Declarative Services. */
@NullMarked
package dev.belfry.pgwire.osgi;

import org.jspecify.annotations.NullMarked;
