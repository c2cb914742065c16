/** Registers the commands as services, and gives the launcher its entry point. */
@NullMarked
package dev.belfry.shell.osgi;

import org.jspecify.annotations.NullMarked;
