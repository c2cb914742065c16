/**
 * The shell of a running server, over a Unix domain socket in a folder that only the owner of the
 * data directory can enter.
 */
@NullMarked
package dev.belfry.shell.remote;

import org.jspecify.annotations.NullMarked;
