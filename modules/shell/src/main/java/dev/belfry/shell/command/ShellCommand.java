package dev.belfry.shell.command;

import dev.belfry.shell.output.Format;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * A command, whose fields picocli fills for one run. A parameter's label, such as {@code TABLE},
 * also tells the prompt how to complete it.
 */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
public abstract class ShellCommand {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 100,
      description = "Print as table, json or csv.")
  @Nullable
  Format format;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      hidden = true)
  boolean help;

  ShellCommand() {}

  /** The format that was asked for, if one was. */
  public final @Nullable Format format() {
    return format;
  }

  /** Does the work, and throws if it fails. */
  public abstract void run(Call call) throws IOException;
}
