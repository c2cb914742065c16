package dev.belfry.shell.gogo;

import dev.belfry.shell.output.Format;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a user has come to do, here or through {@code attach}.
 *
 * @param commands what to run; without them, commands come from the input
 * @param script the name of the file that the commands are from
 * @param directory where relative file names start
 * @param sql whether the commands, or else the input, are SQL
 */
public record ShellRequest(
    @Nullable String commands,
    @Nullable String script,
    Path directory,
    Format format,
    boolean sql) {}
