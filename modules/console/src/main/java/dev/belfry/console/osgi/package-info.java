/**
 * Wires the console into Jetty and the Felix Web Console.
 *
 * <p>Their packages are imported dynamically. That lets the shell load {@code ConsoleSettings}, to
 * check what it was given, while those large bundles are not yet installed. The launcher makes the
 * Web Console wait for the security provider named {@code belfry}, so it is never open without it.
 */
@NullMarked
package dev.belfry.console.osgi;

import org.jspecify.annotations.NullMarked;
