/**
 * Runs the commands in Gogo, from a script or a prompt, and makes up for the failures that Gogo
 * does not report.
 */
@NullMarked
package dev.belfry.shell.gogo;

import org.jspecify.annotations.NullMarked;
