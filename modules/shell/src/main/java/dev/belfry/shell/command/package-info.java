/**
 * The commands, one picocli class each. To add one, extend
 * {@link dev.belfry.shell.command.ShellCommand} and list it in
 * {@link dev.belfry.shell.command.Commands}. Nothing here knows Gogo or OSGi.
 */
@NullMarked
package dev.belfry.shell.command;

import org.jspecify.annotations.NullMarked;
